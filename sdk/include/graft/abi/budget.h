/* The budget extension, for a plugin that runs scripts which are not trusted: what the engine
 * allows them, and what the World's parts take. Only native code reaches it, so no scene or save
 * can.
 *
 * A size depends on types and values alone, and is close to the bytes that are allocated. What a
 * Transient or a Codec owns is not counted. */
#ifndef GRAFT_ABI_BUDGET_H
#define GRAFT_ABI_BUDGET_H

#include "world.h"

#define GRAFT_BUDGET_EXTENSION "graft.budget"
#define GRAFT_BUDGET_VERSION 1U

typedef struct GraftScriptLimits {
    uint32_t structSize;
    /* For one call of a script. */
    uint32_t instructions;
    /* For the scripts of one World. */
    uint32_t mebibytes;
    /* Of processor time, for one call. */
    double seconds;
} GraftScriptLimits;

typedef struct GraftBudgetApi {
    uint32_t structSize;

    /* The limits hold for all Worlds of the Runtime. They are no part of a save or a recording. */
    GraftStatus (*scriptLimits)(GraftWorld* world, GraftScriptLimits* limits);
    GraftStatus (*setScriptLimits)(GraftWorld* world, const GraftScriptLimits* limits);

    /* With its name, components, slots, timers and subscriptions. Zero once it is torn down. */
    GraftStatus (*actorBytes)(GraftWorld* world, GraftActor actor, uint64_t* bytes);
    /* Zero if the World has no such resource. */
    GraftStatus (*resourceBytes)(GraftWorld* world, GraftId type, uint64_t* bytes);
    /* The messages and announcements that wait, and the layers. It visits each of them. */
    GraftStatus (*queuedBytes)(GraftWorld* world, uint64_t* bytes);

    /* For the latest call that has succeeded with a datum: the size of its message, timer or added
     * component, or by how much its write has grown the value. */
    GraftStatus (*latestGrowth)(GraftWorld* world, int64_t* bytes);
} GraftBudgetApi;

#endif
