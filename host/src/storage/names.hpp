#pragma once

#include "base/block_pool.hpp"
#include "types/instance.hpp"

#include <graft/abi/base.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace graft::host {

/// The names of actors. Several actors may share a name.
class Names {
public:
    explicit Names(Memory& memory) : memory_(&memory) {}

    /// `find` finds it only after `reveal`.
    void add(GraftActor actor, std::string_view name);
    void reveal(GraftActor actor);

    /// Stops `find` from finding the actor, which keeps its name until `remove`.
    void hide(GraftActor actor);
    void remove(GraftActor actor);

    /// Empty if it has none.
    std::string_view of(GraftActor actor) const;

    /// The oldest of that name, or zero.
    GraftActor find(std::string_view name) const;

    /// For each revealed actor: how many older actors have its name. Zeros are left out.
    std::map<GraftActor, std::uint64_t> nameRanks() const;

    /// Calls `visit(actor, name)` in the order of the handles.
    template <class Visitor>
    void forEach(Visitor visit) const {
        for (const auto& [actor, entry] : byActor_) {
            visit(actor, std::string_view(entry.name));
        }
    }

private:
    struct Entry {
        std::pmr::string name;
        std::uint64_t age = 0;
    };

    /// Reuses freed blocks, so that a pool of named actors need not allocate.
    BlockPool memory_;
    std::pmr::map<GraftActor, Entry> byActor_{&memory_};
    /// Its keys refer to the names in `byActor_`.
    std::pmr::map<std::pair<std::string_view, std::uint64_t>, GraftActor> byName_{&memory_};
    std::uint64_t newest_ = 0;
};

}  // namespace graft::host
