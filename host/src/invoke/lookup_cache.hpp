#pragma once

#include "guard/thread_gate.hpp"
#include "storage/storage.hpp"

#include <graft/abi/lookup.h>

#include <atomic>
#include <map>
#include <vector>

namespace graft::host {

/// Keeps the GraftLookup of one build in one World. It learns of a column when a call finds a value
/// there, so it holds only what the plugin uses, and a reload has nothing to rebuild.
class LookupCache {
public:
    LookupCache() { close(); }
    LookupCache(const LookupCache&) = delete;
    LookupCache& operator=(const LookupCache&) = delete;
    ~LookupCache() = default;

    void setExtensions(const GraftExtensions& extensions) { lookup_.extensions = &extensions; }

    void open(const ThreadGate& gate, const Storage& storage) noexcept;
    /// Call it before a column goes or is parked, and before the plugin may no longer use a type.
    void close() noexcept;

    /// Whether its build is running in a World, and this is the game thread. Any thread.
    [[gnu::always_inline]] bool isOpenToThisThread() const {
        const auto* const owner =
            reinterpret_cast<const std::atomic<std::uintptr_t>*>(lookup_.gameThread);
        return GRAFT_USUALLY(graftDetailIsOtherThread(owner->load(std::memory_order_relaxed)) == 0);
    }

    /// For a declared column, of a type that the plugin may use. Only on the game thread.
    void remember(GraftId id, ArchetypeIndex archetype, const Column& column) noexcept;

    /// What `Storage::findDeclared` would give, if it has been remembered. It takes any handle, and
    /// is only for the game thread.
    [[gnu::always_inline]] Cell find(GraftActor actor, GraftId id) const {
        const GraftLookupColumn* const found = graftDetailColumnOf(&lookup_, actor, id);
        if (GRAFT_RARELY(found == nullptr || !Column::has(*found, recordOf(actor).row))) {
            return {};
        }
        return {&Column::of(*found), recordOf(actor).row};
    }
    /// For an actor that `find` has found.
    [[gnu::always_inline]] const ActorRecord& recordOf(GraftActor actor) const {
        return reinterpret_cast<const ActorRecord*>(lookup_.actors->records)[indexOf(actor)];
    }

private:
    /// By archetype.
    using Columns = std::vector<const GraftLookupColumn*>;

    void forgetAll() noexcept;
    void publish(GraftId id, const Columns& columns);

    /// First, since it has to lie directly behind the GraftWorld.
    GraftLookup lookup_{};
    std::map<GraftId, Columns> columns_;
    /// Beyond the places that the mask reaches it has as many again, and so ends with an empty one.
    std::vector<GraftLookupType> places_;
};

}  // namespace graft::host
