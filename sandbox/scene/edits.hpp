#pragma once

#include <graft/abi/base.h>

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace graft::sandbox {

/// What commands have touched in Edit since the scenes were last saved. Saving writes these parts
/// as they then are, and so nothing that hooks have made or derived.
struct Edits {
    /// The top-level fields of one component or resource. An empty name stands for all.
    using Fields = std::set<std::string>;
    using Values = std::map<std::string, Fields>;
    using Actors = std::set<GraftActor>;

    struct OfActor {
        /// Also the components that were added, removed or switched.
        Values components;
        bool active = false;
    };

    static void note(Fields& fields, std::string_view path) {
        fields.emplace(path.substr(0, path.find_first_of(".[")));
    }

    bool empty() const {
        return actors.empty() && made.empty() && destroyed.empty() && resources.empty() &&
               layers.empty();
    }

    std::map<GraftActor, OfActor> actors;
    Actors made;
    /// For those that are clones, the actor that the first of their line was made of.
    std::map<GraftActor, GraftActor> origins;
    Actors destroyed;
    Values resources;
    std::set<std::string> layers;
};

}  // namespace graft::sandbox
