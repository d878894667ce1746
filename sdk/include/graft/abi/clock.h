/* The clock extension: a World's time, its pace, and its random numbers. All of it is World state,
 * so a run can be repeated. A setting that is changed during a frame applies from the next. */
#ifndef GRAFT_ABI_CLOCK_H
#define GRAFT_ABI_CLOCK_H

#include "base.h"
#include "status.h"
#include "world.h"

#define GRAFT_CLOCK_EXTENSION "graft.clock"
#define GRAFT_CLOCK_VERSION 1U

#define GRAFT_MAX_LEVEL_OF_DETAIL 7U

typedef struct GraftClockState {
    uint32_t structSize;
    uint32_t paused;
    /* The running frame, or else the last; and the seconds of World time at its end. */
    uint64_t frame;
    double time;
    double timeScale;
    double fixedStep;
    uint32_t maxFixedSteps;
    GraftStartPolicy startPolicy;
    /* Seconds for which no fixed step ran, because frames had reached `maxFixedSteps`. */
    double droppedTime;
    /* How many messages have had to wait, because a delivery had reached its limit of passes. */
    uint64_t postponedMessages;
    /* Nonzero while a frame or an input is being run again. Since ABI 2. */
    uint64_t replaying;
} GraftClockState;

typedef struct GraftClockApi {
    uint32_t structSize;
    /* Fills as much of `state` as its `structSize` says. [read] */
    GraftStatus (*read)(GraftWorld* world, GraftClockState* state);
    /* While paused, World time stands still, and timers, messages and events wait. */
    GraftStatus (*setPaused)(GraftWorld* world, uint32_t paused);
    /* From 0 to 1000. */
    GraftStatus (*setTimeScale)(GraftWorld* world, double scale);
    /* A step of zero means no fixed steps. `maxSteps` is from 1 to 10,000. A new World has 1/60 s,
     * and 8 steps a frame. */
    GraftStatus (*setFixedStep)(GraftWorld* world, double seconds, uint32_t maxSteps);
    /* For the spawns that name none. */
    GraftStatus (*setStartPolicy)(GraftWorld* world, GraftStartPolicy policy);
    /* The actor gets only every 2^level-th `update` of each component's cadence. [command] */
    GraftStatus (*setLevelOfDetail)(GraftWorld* world, GraftActor actor, uint32_t level);
    /* What `setLevelOfDetail` has set. [read] */
    GraftStatus (*levelOfDetail)(GraftWorld* world, GraftActor actor, uint32_t* level);
    /* The next 64 bits of the World's sequence, which is SplitMix64. */
    GraftStatus (*random)(GraftWorld* world, uint64_t* bits);
    /* Begins that sequence anew. */
    GraftStatus (*seed)(GraftWorld* world, uint64_t seed);
} GraftClockApi;

#endif
