/* The pools extension. A pool keeps the values of actors that have ended, and uses them again.
 *
 * `destroy` releases an acquired actor. Pools belong to the World and survive reloads, so create
 * them in `onFirstLoad`. */
#ifndef GRAFT_ABI_POOLS_H
#define GRAFT_ABI_POOLS_H

#include "base.h"
#include "status.h"
#include "world.h"

#define GRAFT_POOLS_EXTENSION "graft.pools"
#define GRAFT_POOLS_VERSION 1U

typedef struct GraftPoolDesc {
    uint32_t structSize;
    /* Empty means the archetype's name. */
    GraftText name;
    GraftText archetype;
    /* How many instances are made at once. No hook runs for them. */
    uint32_t size;
    /* Nonzero: when all are in use, `acquire` makes another. */
    uint32_t grows;
    /* What every instance starts with, in place of the archetype's defaults. */
    const GraftInitialValue* values;
    uint32_t valueCount;
    uint32_t valueStride;
} GraftPoolDesc;

typedef struct GraftPoolsApi {
    uint32_t structSize;
    /* GRAFT_ERROR_DUPLICATE if the name is taken. */
    GraftStatus (*create)(GraftWorld* world, const GraftPoolDesc* desc);
    /* Destructs the idle instances. Those in use become ordinary actors. */
    GraftStatus (*remove)(GraftWorld* world, GraftText pool);
    /* Like `spawn`, under a new handle. `spawn` may be null, and names no archetype. [command] */
    GraftStatus (*acquire)(GraftWorld* world, GraftText pool, const GraftSpawn* spawn,
                           GraftActor* actor);
    /* How many instances there are, and how many of them can be acquired. One that a callback
     * destroyed comes back at the end of the frame. [read] */
    GraftStatus (*count)(GraftWorld* world, GraftText pool, uint32_t* size, uint32_t* idle);
} GraftPoolsApi;

#endif
