/* When things run in a frame: the phases, the traits of a ticking type, and systems. */
#ifndef GRAFT_ABI_SCHEDULE_H
#define GRAFT_ABI_SCHEDULE_H

#include "base.h"
#include "batch.h"
#include "status.h"
#include "type.h"

/* In the order of a frame. The three marked as groups are those in which `update` can run. */
typedef uint32_t GraftPhase;

enum {
    GRAFT_PHASE_DEFAULT = 0,      /* for a component its archetype's group; otherwise pre-physics */
    GRAFT_PHASE_FRAME_START = 1,  /* before any hook of the frame */
    GRAFT_PHASE_PRE_PHYSICS = 2,  /* a group */
    GRAFT_PHASE_FIXED_UPDATE = 3, /* in each fixed step */
    GRAFT_PHASE_PHYSICS = 4,      /* in each fixed step, before its contacts */
    GRAFT_PHASE_POST_PHYSICS = 5, /* a group */
    GRAFT_PHASE_ANIMATION = 6,    /* before animation events */
    GRAFT_PHASE_POST_UPDATE = 7,  /* a group */
    GRAFT_PHASE_LATE_UPDATE = 8,
    GRAFT_PHASE_FRAME_END = 9 /* after the teardown; what it defers waits for the next frame */
};

enum {
    /* The component comes with its actor, and is never added or removed. */
    GRAFT_TRAIT_EMBEDDED = 1,
    /* The component's tiles run on workers. It may have no hooks but tick hooks. They may touch
     * their own row and siblings, read resources, use services that are marked thread-safe, and
     * call the entries marked [command]. */
    GRAFT_TRAIT_PARALLEL = 2,
    /* It also ticks while the World is paused, except in fixed steps, of which there are none. */
    GRAFT_TRAIT_WHILE_PAUSED = 4,
    /* Not for swarms. The actors that a cadence or a level of detail slows down take turns, so that
     * each frame has about equally many. */
    GRAFT_TRAIT_SPREAD = 8
};

/* For `setTraits` in registrar.h. */
typedef struct GraftTraits {
    uint32_t structSize;
    /* GRAFT_TRAIT_ bits. */
    uint32_t flags;
    /* The group in which it gets `update`. */
    GraftPhase group;
    /* Not for swarms. `update` runs in the frames whose number this divides. */
    uint32_t cadence;
} GraftTraits;

/* A function that runs once each time its phase does. Its callbacks return as hooks do. */
typedef struct GraftSystemDesc {
    uint32_t structSize;
    /* No two loaded systems have the same name. */
    GraftText name;
    GraftPhase phase;
    /* Nonzero: it runs after the phase's tick hooks, and otherwise before them. */
    uint32_t afterTicks;
    /* Nonzero: it also runs while the World is paused. */
    uint32_t whilePaused;
    /* Optional: a resource of this plugin, whose address each callback gets as `state`. */
    GraftTypeRef state;
    GraftStatus (*run)(GraftWorld* world, void* userData, void* state, const GraftTick* tick);
    /* Optional. Each time a build enters a World, before its `onLoad`. */
    GraftStatus (*setUp)(GraftWorld* world, void* userData, void* state);
    /* Optional. When that build leaves, after its `onUnload`. `state` is the value that this build
     * knew; its successor may have taken a copy already. */
    GraftStatus (*cleanUp)(GraftWorld* world, void* userData, void* state);
    void* userData;
    /* Optional. Called once, before the plugin is unmapped. Not called if `addSystem` fails. */
    void (*release)(void* userData);
} GraftSystemDesc;

#endif
