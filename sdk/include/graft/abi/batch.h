/* What a tick hook receives: many components at once, so that the loop runs inside the plugin.
 *
 *     for (uint32_t row = 0; row < batch->count; ++row)
 *         if (graftRowRuns(batch, row)) tick(row);
 *
 * is always right. `dense` and `interrupt` allow a faster loop. A batch and all that it points to
 * are valid during the one call. */
#ifndef GRAFT_ABI_BATCH_H
#define GRAFT_ABI_BATCH_H

#include "base.h"

typedef struct GraftTick {
    uint32_t structSize;
    /* Seconds that this tick covers. */
    float dt;
    /* The number of the running frame. The first is 1. */
    uint64_t frame;
    /* Seconds of World time at the end of the running frame. */
    double time;
} GraftTick;

/* In C++ this is a type of its own, which no field of a component can alias. That lets the compiler
 * lift the test out of a loop whose body calls nothing. */
#ifdef __cplusplus
enum GraftInterrupt : uint32_t { GRAFT_UNINTERRUPTED = 0, GRAFT_INTERRUPTED = 1 };
#else
typedef uint32_t GraftInterrupt;
enum { GRAFT_UNINTERRUPTED = 0, GRAFT_INTERRUPTED = 1 };
#endif

/* One sibling, for every row of a batch. At most one member is set; neither is when no row has
 * this (optional) sibling. */
typedef struct GraftColumn {
    /* An array of values, indexed by row. */
    void* values;
    /* A pointer for each row that runs, null where an optional sibling is absent. */
    void* const* pointers;
} GraftColumn;

typedef struct GraftBatch {
    uint32_t structSize;
    /* Rows are numbered from 0 to `count` - 1. */
    uint32_t count;
    const GraftTick* tick;
    /* The actor and the ticking component, as arrays indexed by row. */
    const GraftActor* actors;
    void* values;
    /* One column for each sibling in the hook's descriptor, in that order. */
    const GraftColumn* siblings;
    /* One bit a row: whether it is to be ticked. Touch no other row. A call into the World can
     * clear bits, for example by destroying a later actor, so read a row's bit just before it. */
    const uint64_t* rows;
    /* Becomes GRAFT_INTERRUPTED when a bit of `rows` may have been cleared. */
    const GraftInterrupt* interrupt;
    /* Nonzero if no sibling uses `pointers`, and every row runs until `interrupt` says otherwise.
     */
    uint32_t dense;
} GraftBatch;

/* Whether `row` is to be ticked now. */
static inline int graftRowRuns(const GraftBatch* batch, uint32_t row) {
    return ((batch->rows[row / 64] >> (row % 64)) & 1U) != 0 ? 1 : 0;
}

#endif
