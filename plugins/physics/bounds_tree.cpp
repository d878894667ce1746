#include "bounds_tree.hpp"

#include <cstdlib>
#include <tuple>
#include <utility>

namespace graft::physics {

BoundsTree::Index BoundsTree::insert(const Bounds& bounds, const Filter& filter, Item item) {
    const Index leaf = allocate();
    nodes_[leaf] = {.bounds = bounds,
                    .owner = filter.owner,
                    .children = {item.proxy, item.collider},
                    .groups = filter.groups,
                    .mask = filter.mask};
    attach(leaf);
    return leaf;
}

void BoundsTree::erase(Index leaf) {
    detach(leaf);
    release(leaf);
}

void BoundsTree::move(Index leaf, const Bounds& bounds) {
    detach(leaf);
    nodes_[leaf].bounds = bounds;
    attach(leaf);
}

void BoundsTree::setKinds(Index leaf, Kinds kinds) {
    nodes_[leaf].kinds = kinds;
    for (Index node = nodes_[leaf].parent; node != none && refit(node);) {
        node = nodes_[node].parent;
    }
}

BoundsTree::Index BoundsTree::allocate() {
    if (free_ != none) {
        return std::exchange(free_, nodes_[free_].parent);
    }
    nodes_.emplace_back();
    return static_cast<Index>(nodes_.size() - 1);
}

void BoundsTree::release(Index node) {
    nodes_[node].parent = std::exchange(free_, node);
}

void BoundsTree::attach(Index leaf) {
    if (root_ == none) {
        root_ = leaf;
        nodes_[leaf].parent = none;
        return;
    }
    const Index sibling = findSibling(nodes_[leaf].bounds);
    const Index fork = allocate();
    nodes_[fork] = {.children = {sibling, leaf}};
    replace(sibling, fork);
    nodes_[sibling].parent = fork;
    nodes_[leaf].parent = fork;
    repairFrom(fork);
}

void BoundsTree::detach(Index leaf) {
    if (leaf == root_) {
        root_ = none;
        return;
    }
    const Index fork = nodes_[leaf].parent;
    const Index sibling = siblingOf(leaf);
    replace(fork, sibling);
    release(fork);
    repairFrom(nodes_[sibling].parent);
}

// The cost of a way down is the least that it adds to the perimeters of the tree.
BoundsTree::Index BoundsTree::findSibling(const Bounds& bounds) const {
    const float own = bounds.perimeter();
    const auto costOf = [&](Index index) {
        const Node& node = nodes_[index];
        const float both = joined(node.bounds, bounds).perimeter();
        return std::tuple(node.height == 0 ? both : both - node.bounds.perimeter() + own,
                          (node.bounds.centre() - bounds.centre()).squaredLength(), node.height);
    };
    Index index = root_;
    while (nodes_[index].height > 0) {
        const auto [left, right] = nodes_[index].children;
        index = costOf(right) < costOf(left) ? right : left;
    }
    return index;
}

void BoundsTree::replace(Index former, Index node) {
    const Index parent = nodes_[former].parent;
    nodes_[node].parent = parent;
    if (parent == none) {
        root_ = node;
    } else {
        std::array<Index, 2>& children = nodes_[parent].children;
        children[children[0] == former ? 0 : 1] = node;
    }
}

bool BoundsTree::refit(Index index) {
    Node& node = nodes_[index];
    const Node& left = nodes_[node.children[0]];
    const Node& right = nodes_[node.children[1]];
    const Node before = node;
    node.bounds = joined(left.bounds, right.bounds);
    node.owner = left.owner == right.owner ? left.owner : 0;
    node.groups = left.groups | right.groups;
    node.mask = left.mask | right.mask;
    node.kinds = left.kinds | right.kinds;
    node.height = 1 + std::max(left.height, right.height);
    const auto summary = [](const Node& each) {
        return std::tie(each.height, each.bounds.low, each.bounds.high, each.owner, each.groups,
                        each.mask, each.kinds);
    };
    return summary(node) != summary(before);
}

// Swaps a child with a grandchild on the other side, where that makes the bounds tighter. The tree
// may lean far, so that a huge floor can lie at the top, but not without end: searches recurse.
void BoundsTree::rotate(Index index) {
    constexpr int mostLean = 16;
    const std::array<Index, 2> children = nodes_[index].children;
    Index lowered = none;
    Index raised = none;
    float bestGain = 0;
    for (std::size_t side = 0; side < 2; ++side) {
        const Node& fork = nodes_[children[side]];
        const Node& uncle = nodes_[children[1 - side]];
        for (std::size_t which = 0; fork.height > 0 && which < 2; ++which) {
            const Node& rising = nodes_[fork.children[which]];
            const Node& staying = nodes_[fork.children[1 - which]];
            const int lean = 1 + std::max(uncle.height, staying.height) - rising.height;
            const bool isDue =
                fork.height - uncle.height > mostLean && rising.height >= staying.height;
            const float gain =
                isDue ? largestFloat
                      : fork.bounds.perimeter() - joined(uncle.bounds, staying.bounds).perimeter();
            if (gain > bestGain && (isDue || std::abs(lean) <= mostLean)) {
                bestGain = gain;
                lowered = children[1 - side];
                raised = fork.children[which];
            }
        }
    }
    if (raised != none) {
        const Index fork = nodes_[raised].parent;
        replace(raised, lowered);
        nodes_[index].children = {fork, raised};
        nodes_[raised].parent = index;
        refit(fork);
    }
}

void BoundsTree::repairFrom(Index node) {
    for (; node != none; node = nodes_[node].parent) {
        rotate(node);
        if (!refit(node)) {
            return;
        }
    }
}

}  // namespace graft::physics
