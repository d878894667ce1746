#pragma once

#include "invoke/subsystem.hpp"

namespace graft::host {

/// Which components an actor may have. These checks run no plugin code, and change nothing.
class Requirements : Subsystem {
public:
    explicit Requirements(const Subsystem& base) : Subsystem(base) {}

    /// For a living actor.
    GraftStatus checkAdd(GraftActor actor, TypeIndex type) const;
    /// `cell` is what the storage finds for the actor and the type.
    GraftStatus checkRemove(GraftActor actor, TypeIndex type, Cell cell) const;

    /// For a draft: before it is given a component that it lacks, and before it is committed.
    GraftStatus checkProvide(GraftActor draft, TypeIndex type) const;
    GraftStatus checkComplete(GraftActor draft) const;

    /// Checks that the actor has all that a component or a script requires.
    GraftStatus checkNeeds(GraftActor actor, TypeIndex type) const;
    /// Checks that the type is not embedded.
    GraftStatus checkAttachable(TypeIndex type) const;

    /// Whether nothing but having it, or having too many, keeps an actor from gaining the type.
    bool isFreeToAdd(TypeIndex type) const {
        return !entryOf(type).behaviour->embedded && entryOf(type).requirements.empty();
    }
    /// Whether any actor that has the type may lose it.
    bool isFreeToRemove(TypeIndex type) const {
        return !entryOf(type).behaviour->embedded && !entryOf(type).required;
    }
    /// Whether the actor lacks the pool's type, and has room for it.
    [[gnu::always_inline]] bool canJoin(GraftActor actor, const ActorRecord& record,
                                        const SparsePool& pool) const {
        return GRAFT_USUALLY(record.firstAttached == noType) ||
               (pool.find(actor) == noRow && storage_->countAttached(actor) < mostAttached);
    }

private:
    static constexpr std::size_t mostAttached = 64;

    GraftStatus checkUnneeded(GraftActor actor, TypeIndex type) const;
    GraftStatus checkAllNeeds(GraftActor actor) const;
    GraftStatus checkRoom(GraftActor actor, TypeIndex type) const;
};

}  // namespace graft::host
