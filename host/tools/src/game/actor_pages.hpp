#pragma once

#include <graft/host/survey.hpp>

#include <functional>
#include <list>
#include <set>
#include <vector>

namespace graft::tools {

/// The actors as a tree of parents and children, for clients that show a page of it at a time. It
/// keeps the latest few searches, and repeats a search of a larger World less often.
class ActorPages {
public:
    struct Search {
        std::string text;
        std::optional<std::string> layer;
        /// The actors whose children are left out.
        std::set<GraftActor> folded;

        bool operator==(const Search&) const = default;
    };

    struct Row {
        GraftActor actor = 0;
        unsigned depth = 0;
        bool hasChildren = false;
    };

    struct Tree {
        /// Each actor is below its parent, if the search has found that too.
        std::vector<Row> rows;
        /// How many the search has found, folded away or not.
        std::size_t found = 0;
        std::vector<host::Survey::LayerInfo> layers;
    };

    /// `find` runs the search. A result from another `revision` is never used again.
    const Tree& treeOf(const host::World& world, const Search& search, std::uint64_t revision,
                       const std::function<std::vector<GraftActor>()>& find);

private:
    struct Kept {
        Search search;
        Tree tree{};
        std::uint64_t revision = 0;
        std::size_t usesLeft = 0;
    };

    /// The latest comes first.
    std::list<Kept> kept_;
};

}  // namespace graft::tools
