/* The queries extension: visiting the actors that have some components, a tile at a time. */
#ifndef GRAFT_ABI_QUERIES_H
#define GRAFT_ABI_QUERIES_H

#include "base.h"
#include "batch.h"
#include "status.h"

#define GRAFT_QUERIES_EXTENSION "graft.queries"
#define GRAFT_QUERIES_VERSION 2U

#define GRAFT_MAX_TERMS 32U

/* One condition, and one column of the batches. */
typedef struct GraftTerm {
    uint32_t structSize;
    GraftNeed need;
    GraftId type;
} GraftTerm;

/* A point in one World's history of writes, from `now`. It means nothing in a save. Zero, like a
 * moment from before a reload or a restore, lies before everything. */
typedef uint64_t GraftMoment;

/* Names a roster within its GraftWorld: the actors that had a component when it was last updated.
 * Zero is null. */
typedef uint64_t GraftRoster;

/* The arrays are in no particular order, and last until the roster is updated again or closed. */
typedef struct GraftRosterChanges {
    uint32_t structSize;
    /* Living actors that have the component, and were not on the roster. */
    const GraftActor* added;
    size_t addedCount;
    /* Actors that were on it, and have lost the component or died. */
    const GraftActor* removed;
    size_t removedCount;
} GraftRosterChanges;

typedef struct GraftQuery {
    uint32_t structSize;
    /* Zero: only live actors whose required components are all switched on. */
    uint32_t includeInactive;
    /* At least one is required. The first of those drives the search, so the rarest is best. */
    const GraftTerm* terms;
    uint32_t termCount;
    uint32_t termStride;
    /* A callback. Any error ends the query, and is its result. */
    GraftStatus (*visit)(GraftWorld* world, void* userData, const GraftBatch* batch);
    void* userData;
    /* Leaves out actors that have certainly not changed since this moment. An actor changes when a
     * required or optional term is handed out for writing, and when it is created, is switched, or
     * gains or loses any component. Its neighbours are visited too. Since version 2. */
    GraftMoment changedSince;
} GraftQuery;

typedef struct GraftQueriesApi {
    uint32_t structSize;
    /* An actor that stops matching before its turn is left out, and so is one that is spawned while
     * this or an enclosing query runs. [read] */
    GraftStatus (*run)(GraftWorld* world, const GraftQuery* query);
    /* The same, and says what the visitor may write: bit N of `writes` stands for term N. A query
     * that writes fails on any thread but the game's. Between frames, history compares the written
     * terms around each actor's turn, so a batch may then have one row. For `run` it compares all
     * terms. Since version 2. [read] */
    GraftStatus (*runWithAccess)(GraftWorld* world, const GraftQuery* query, uint32_t writes);
    /* The present moment. Every later write counts as a change since then, also one through an
     * address that is held already, and so may the latest writes before it. Since version 2. [read]
     */
    GraftStatus (*now)(GraftWorld* world, GraftMoment* moment);
    /* Brings a roster up to date, and gives the difference. If `*roster` is zero, it first opens an
     * empty one. A roster lasts until it is closed or its build is unmapped. Since version 2. */
    GraftStatus (*updateRoster)(GraftWorld* world, GraftId type, GraftRoster* roster,
                                GraftRosterChanges* changes);
    /* Closing one again is harmless. It also works once the build has left. Since version 2. */
    GraftStatus (*closeRoster)(GraftWorld* world, GraftRoster roster);
} GraftQueriesApi;

#endif
