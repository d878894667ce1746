/* The builder extension: creating actors in steps, in batches, and as copies.
 *
 * A draft is an actor that has a handle and values, and of which no hook, observer, query or `find`
 * has heard. `get` reaches its components, and other drafts may refer to it. One that is neither
 * committed nor discarded is discarded at the end of the frame. */
#ifndef GRAFT_ABI_BUILDER_H
#define GRAFT_ABI_BUILDER_H

#include "base.h"
#include "status.h"
#include "world.h"

#define GRAFT_BUILDER_EXTENSION "graft.builder"
#define GRAFT_BUILDER_VERSION 1U

typedef struct GraftBuilderApi {
    uint32_t structSize;
    /* Begins an actor. */
    GraftStatus (*draft)(GraftWorld* world, const GraftSpawn* spawn, GraftActor* draft);
    /* Gives the draft the component if it lacks it, and copies in `value` unless that is null. */
    GraftStatus (*provide)(GraftWorld* world, GraftActor draft, GraftId type, const void* value);
    /* Creates the actors as one batch: each step of creation is finished for all before the next.
     * If a draft is stale or lacks a requirement, all stay drafts. A failed `awake` undoes its
     * actor alone, and is the result. */
    GraftStatus (*commit)(GraftWorld* world, const GraftActor* drafts, size_t count);
    /* Succeeds and does nothing if it is not a draft any more. */
    GraftStatus (*discard)(GraftWorld* world, GraftActor draft);

    /* Creates an actor with a copy of each component of `source`, and of its switch. `spawn` may be
     * null, and names no archetype. Without a layer, the copy is in that of `source`. */
    GraftStatus (*clone)(GraftWorld* world, GraftActor source, const GraftSpawn* spawn,
                         GraftActor* actor);
    /* Adds a copy of one component of `source` to `target`. GRAFT_QUEUED in a callback. */
    GraftStatus (*cloneComponent)(GraftWorld* world, GraftActor source, GraftId type,
                                  GraftActor target);

    /* Like `draft`, with an instance of a pool. `spawn` may be null, and names no archetype. */
    GraftStatus (*draftFromPool)(GraftWorld* world, GraftText pool, const GraftSpawn* spawn,
                                 GraftActor* draft);
} GraftBuilderApi;

#endif
