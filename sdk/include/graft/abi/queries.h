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
} GraftQueriesApi;

#endif
