/* The flow extension: changing level, saving and quitting from gameplay.
 *
 * Requests are carried out between frames, in their order. The next frame can read their results.
 * A scene goes by the name of an asset. A save slot's name has up to 64 of the characters a-z, 0-9,
 * "-" and "_", and the engine decides where slots live. */
#ifndef GRAFT_ABI_FLOW_H
#define GRAFT_ABI_FLOW_H

#include "base.h"
#include "status.h"

#define GRAFT_FLOW_EXTENSION "graft.flow"
#define GRAFT_FLOW_VERSION 1U

typedef uint32_t GraftFlowKind;

enum {
    GRAFT_FLOW_LOAD_SCENE = 0,   /* adds a scene to what is there */
    GRAFT_FLOW_UNLOAD_SCENE = 1, /* destroys the actors that belong to a scene */
    GRAFT_FLOW_SWITCH_SCENE = 2, /* loads a scene in place of all that are not persistent */
    GRAFT_FLOW_SAVE = 3,         /* writes the World to a slot */
    GRAFT_FLOW_OPEN = 4,         /* replaces the World with a slot's */
    GRAFT_FLOW_FIND_SLOT = 5,    /* succeeds if the slot has been written */
    GRAFT_FLOW_QUIT = 6          /* tells the engine that the game is over; it has no name */
};

/* Its texts last until the end of the frame. */
typedef struct GraftFlowResult {
    uint32_t structSize;
    GraftFlowKind kind;
    GraftText name;
    /* GRAFT_ERROR_ABSENT for a slot that was never written. */
    GraftStatus status;
    /* Why it failed, for people. Its words may differ from one run to another. */
    GraftText message;
} GraftFlowResult;

typedef struct GraftFlowApi {
    uint32_t structSize;
    /* Gives GRAFT_QUEUED, or fails at once if the name is malformed. [command] */
    GraftStatus (*request)(GraftWorld* world, GraftFlowKind kind, GraftText name);
    /* One of the requests that were carried out since the previous frame, in their order.
     * GRAFT_ERROR_ABSENT beyond the last. [read] */
    GraftStatus (*result)(GraftWorld* world, uint32_t index, GraftFlowResult* result);
} GraftFlowApi;

#endif
