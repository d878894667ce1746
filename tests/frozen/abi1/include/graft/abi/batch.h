/* What a tick hook or a query receives: many rows at once, so that the loop runs in the plugin.
 *
 *     for (uint32_t row = batch->first; row < batch->count; ++row)
 *         if (graftRowRuns(batch, row)) tick(row);
 *
 * is always right. `dense` and `interrupt` allow a faster loop. A batch and all that it points to
 * are valid during the one call. */
#ifndef GRAFT_ABI_BATCH_H
#define GRAFT_ABI_BATCH_H

#include "base.h"

/* The time that a tick hook, a swarm or a system gets. */
typedef struct GraftTick {
    uint32_t structSize;
    /* Seconds that this tick covers, after the time scale: the frame's, or one fixed step. */
    float dt;
    /* The number of the running frame. The first is 1. */
    uint64_t frame;
    /* Seconds of World time at the end of the frame, or of the fixed step. */
    double time;
    /* How far the end of the frame lies beyond its last fixed step, in steps: 0 to below 1. */
    float alpha;
    /* The frame's seconds as the engine gave them, before the time scale. */
    float unscaledDt;
} GraftTick;

/* In C++ this is a type of its own, which no field of a component can alias. That lets the compiler
 * lift the test out of a loop whose body calls nothing. */
#ifdef __cplusplus
enum GraftInterrupt : uint32_t { GRAFT_UNINTERRUPTED = 0, GRAFT_INTERRUPTED = 1 };
#else
typedef uint32_t GraftInterrupt;
enum { GRAFT_UNINTERRUPTED = 0, GRAFT_INTERRUPTED = 1 };
#endif

/* How a tick hook or a query depends on a type. */
typedef uint32_t GraftNeed;

enum {
    GRAFT_NEED_REQUIRED = 0, /* a component that every row has */
    GRAFT_NEED_OPTIONAL = 1, /* a component that a row may lack */
    GRAFT_NEED_RESOURCE = 2, /* a resource, to read; for tick hooks only */
    GRAFT_NEED_ABSENT = 3    /* a component that no row has; for queries only */
};

/* One sibling or term, for every row of a batch. At most one member is set; neither is when no row
 * has it. For a resource, `values` points to the one value. */
typedef struct GraftColumn {
    /* An array of values, indexed by row. */
    void* values;
    /* A pointer for each row that runs, null where an optional sibling is absent. */
    void* const* pointers;
} GraftColumn;

typedef struct GraftBatch {
    uint32_t structSize;
    /* Only rows from `first` to `count` - 1 may run. */
    uint32_t first;
    uint32_t count;
    /* Null for a query. */
    const GraftTick* tick;
    /* The actor and the ticking component, as arrays indexed by row. A query has no `values`. */
    const GraftActor* actors;
    void* values;
    /* One column for each sibling of the hook, or each term of the query, in their order. */
    const GraftColumn* siblings;
    /* One bit a row: whether it is to be ticked. Touch no other row. A call into the World can
     * clear bits, for example by destroying a later actor, so read a row's bit just before it. */
    const uint64_t* rows;
    /* Becomes GRAFT_INTERRUPTED when a bit of `rows` may have been cleared. */
    const GraftInterrupt* interrupt;
    /* Null, or by row the seconds that replace `tick->dt`, where updates have been left out. */
    const float* dts;
    /* Nonzero if neither `pointers` nor `dts` are used, and every row from `first` on runs until
     * `interrupt` says otherwise. */
    uint32_t dense;
} GraftBatch;

/* Whether `row` is to be ticked now. */
static inline int graftRowRuns(const GraftBatch* batch, uint32_t row) {
    return ((batch->rows[row / 64] >> (row % 64)) & 1U) != 0 ? 1 : 0;
}

#endif
