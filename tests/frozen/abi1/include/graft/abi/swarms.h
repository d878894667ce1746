/* The swarms extension. A swarm is one dense array of a type in each World, for particles and
 * crowds. Its rows have no handles and no lifecycle, and removing one moves the last into its
 * place. In a callback, rows are added and removed at the next flush: removals first. */
#ifndef GRAFT_ABI_SWARMS_H
#define GRAFT_ABI_SWARMS_H

#include "base.h"
#include "batch.h"
#include "status.h"
#include "type.h"

#define GRAFT_SWARMS_EXTENSION "graft.swarms"
#define GRAFT_SWARMS_VERSION 1U

/* For `addSwarm` in registrar.h. */
typedef struct GraftSwarmDesc {
    uint32_t structSize;
    GraftTypeRef type;
    /* Optional. Once a frame with all rows, if there are any. It returns as a hook does. */
    GraftStatus (*integrate)(GraftWorld* world, void* rows, size_t count, const GraftTick* tick);
} GraftSwarmDesc;

typedef struct GraftSwarmsApi {
    uint32_t structSize;
    /* Adds a copy of `value`. [command] */
    GraftStatus (*add)(GraftWorld* world, GraftId type, const void* value);
    /* In a callback, naming a row twice removes it once. */
    GraftStatus (*remove)(GraftWorld* world, GraftId type, size_t row);
    /* Removes all rows, and those that wait to be added. */
    GraftStatus (*clear)(GraftWorld* world, GraftId type);
    /* The array lasts until the outermost callback returns; outside callbacks, until the next step,
     * reload, add or remove. [read] */
    GraftStatus (*rows)(GraftWorld* world, GraftId type, void** rows, size_t* count);
} GraftSwarmsApi;

#endif
