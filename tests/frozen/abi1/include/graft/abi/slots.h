/* The script slots extension, on which a scripting language is built.
 *
 * A slot is one value of a script type, and belongs to an actor or to one of its components. An
 * actor may have many of the same type. A slot has the hooks of a component, except those of pools,
 * clones and removal, and gets each after the actor's components. It runs while its owner does, and
 * ends with it. `onChanged` tells it only of writes to its own data and to its owning component. */
#ifndef GRAFT_ABI_SLOTS_H
#define GRAFT_ABI_SLOTS_H

#include "base.h"
#include "status.h"

#define GRAFT_SLOTS_EXTENSION "graft.slots"
#define GRAFT_SLOTS_VERSION 1U

/* Names a slot within its World. Zero is null, and no number is used twice. It may be stored. */
typedef uint64_t GraftSlot;

/* What `next` tells of a slot. */
typedef struct GraftSlotInfo {
    uint32_t structSize;
    GraftSlot id;
    GraftId script;
    /* The owning component, or zero for the actor. */
    GraftId owner;
    /* Null if the caller has not declared the script's type. It lasts as a component's address. */
    void* data;
} GraftSlotInfo;

typedef struct GraftSlotsApi {
    uint32_t structSize;
    /* Adds a slot with a copy of `value`, or the default, and runs its `awake`. It starts with its
     * actor, or if that has started, now; in a callback, at the next flush. `slot` may be null. */
    GraftStatus (*add)(GraftWorld* world, GraftActor actor, GraftId owner, GraftId script,
                       const void* value, GraftSlot* slot);
    /* No further event reaches it. In a callback, its last hooks wait for the next flush. */
    GraftStatus (*remove)(GraftWorld* world, GraftActor actor, GraftSlot slot);
    /* Writes its data, and tells its `onChanged`. */
    GraftStatus (*set)(GraftWorld* world, GraftActor actor, GraftSlot slot, GraftId script,
                       const void* value);
    /* Fills `info`, as far as its `structSize` says, for the actor's first slot that was added
     * after `previous`; start with zero. GRAFT_ERROR_UNKNOWN_SLOT if there is none. [read] */
    GraftStatus (*next)(GraftWorld* world, GraftActor actor, GraftSlot previous,
                        GraftSlotInfo* info);
} GraftSlotsApi;

#endif
