#pragma once

#include "bounds.hpp"

#include <graft/graft.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace graft::physics {

/// Finds colliders by their bounds. Its shape, and so the order of visits, depends on its past.
///
/// Each node sums up what the colliders below it can meet, so a search passes over a whole pile
/// that does not concern it.
class BoundsTree {
public:
    using Index = std::uint32_t;
    /// A bit for each sort of collider that a search can ask for.
    using Kinds = std::uint8_t;

    struct Item {
        std::uint32_t proxy = 0;
        std::uint32_t collider = 0;
    };

    struct Filter {
        /// Colliders of one owner do not meet. Zero in a node that has several owners.
        GraftActor owner = 0;
        std::uint16_t groups = 0;
        std::uint16_t mask = 0;
    };

    /// The new leaf is of no kind.
    Index insert(const Bounds& bounds, const Filter& filter, Item item);
    void erase(Index leaf);
    void move(Index leaf, const Bounds& bounds);
    void setKinds(Index leaf, Kinds kinds);
    const Bounds& boundsOf(Index leaf) const { return nodes_[leaf].bounds; }

    /// Calls `visit(Item)` for the leaves in `bounds` that the filter of `leaf` admits, and that
    /// are of a `wanted` kind. The visitor may take kinds out of `wanted`.
    template <class Visitor>
    void forEachNear(Index leaf, const Bounds& bounds, const Kinds& wanted, Visitor visit) const {
        if ((nodes_[root_].kinds & wanted) == 0) {
            return;
        }
        const Search search{bounds, &nodes_[leaf], &wanted};
        for (Index from = leaf; from != root_; from = nodes_[from].parent) {
            if (const Node& sibling = nodes_[siblingOf(from)]; search.admits(sibling)) {
                descend(sibling, search, visit);
            }
        }
    }

    /// `reach(bounds)` gives the part of a ray that lies in them and still matters. It calls
    /// `visit(Item)` for the leaves of those groups that have such a part, mostly nearest first.
    template <class Reach, class Visitor>
    void forEachOnRay(std::uint16_t groups, Reach reach, Visitor visit) const {
        if (root_ != none) {
            follow(nodes_[root_], groups, reach, visit);
        }
    }

private:
    static constexpr Index none = ~Index{0};

    struct Node {
        Bounds bounds{};
        GraftActor owner = 0;
        /// In a node that is free, the next such.
        Index parent = none;
        /// In a leaf, the Item.
        std::array<Index, 2> children{};
        std::uint16_t groups = 0;
        std::uint16_t mask = 0;
        Kinds kinds = 0;
        /// Zero for a leaf.
        std::int32_t height = 0;
    };

    struct Search {
        Bounds bounds{};
        const Node* seeker;
        const Kinds* wanted;

        bool admits(const Node& node) const {
            return intersect(node.bounds, bounds) && (node.kinds & *wanted) != 0 &&
                   (node.groups & seeker->mask) != 0 && (node.mask & seeker->groups) != 0 &&
                   node.owner != seeker->owner;
        }
    };

    template <class Visitor>
    void descend(const Node& node, const Search& search, Visitor& visit) const {
        if (node.height == 0) {
            visit(Item{node.children[0], node.children[1]});
            return;
        }
        for (const Index child : node.children) {
            if (search.admits(nodes_[child])) {
                descend(nodes_[child], search, visit);
            }
        }
    }

    template <class Reach, class Visitor>
    void follow(const Node& node, std::uint16_t groups, Reach& reach, Visitor& visit) const {
        if ((node.groups & groups) == 0) {
            return;
        }
        if (node.height == 0) {
            visit(Item{node.children[0], node.children[1]});
            return;
        }
        const std::array<const Node*, 2> below{&nodes_[node.children[0]],
                                               &nodes_[node.children[1]]};
        const std::array<Interval, 2> parts{reach(below[0]->bounds), reach(below[1]->bounds)};
        const std::size_t nearer = parts[1].from < parts[0].from ? 1 : 0;
        if (!parts[nearer].isEmpty()) {
            follow(*below[nearer], groups, reach, visit);
        }
        if (!parts[1 - nearer].isEmpty() && !reach(below[1 - nearer]->bounds).isEmpty()) {
            follow(*below[1 - nearer], groups, reach, visit);
        }
    }

    Index siblingOf(Index node) const {
        const std::array<Index, 2>& both = nodes_[nodes_[node].parent].children;
        return both[0] ^ both[1] ^ node;
    }

    Index allocate();
    void release(Index node);
    void attach(Index leaf);
    void detach(Index leaf);
    Index findSibling(const Bounds& bounds) const;
    /// Puts `node` where `former` is.
    void replace(Index former, Index node);
    /// Sums up the node's children, and gives whether that has changed it.
    bool refit(Index index);
    void rotate(Index index);
    void repairFrom(Index node);

    std::vector<Node> nodes_;
    Index root_ = none;
    Index free_ = none;
};

}  // namespace graft::physics
