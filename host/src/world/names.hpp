#pragma once

#include <graft/abi/base.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace graft::host {

/// The names of those actors that have one. Several may share a name.
class Names {
public:
    void add(GraftActor actor, std::string_view name);

    /// Stops `find` from finding the actor, which keeps its name until `remove`.
    void hide(GraftActor actor);
    void remove(GraftActor actor);

    /// Empty if it has none.
    std::string_view of(GraftActor actor) const;

    /// The oldest of that name, or zero.
    GraftActor find(std::string_view name) const;

private:
    struct Entry {
        std::string name;
        std::uint64_t age = 0;
    };

    std::map<GraftActor, Entry> byActor_;
    /// Its keys refer to the names in `byActor_`.
    std::map<std::pair<std::string_view, std::uint64_t>, GraftActor> byName_;
    std::uint64_t nextAge_ = 0;
};

}  // namespace graft::host
