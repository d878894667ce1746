/* What hooks receive beside their actor. An event and all that it points to are valid during the
 * call. */
#ifndef GRAFT_ABI_EVENTS_H
#define GRAFT_ABI_EVENTS_H

#include "base.h"

/* The event of a hook that has no data. */
typedef struct GraftEvent {
    uint32_t structSize;
} GraftEvent;

/* An actor's entry in a scene. `readEntry` in fields.h looks into it. */
typedef struct GraftSceneEntry GraftSceneEntry;

/* A value of a message type, in a layout that the receiver need not know. `readContent` in fields.h
 * looks into it. */
typedef struct GraftContent GraftContent;

typedef struct GraftAwakeEvent {
    uint32_t structSize;
    /* Null unless the component is being created with its actor, from a scene. */
    const GraftSceneEntry* entry;
} GraftAwakeEvent;

typedef struct GraftCloneEvent {
    uint32_t structSize;
    /* The value that this one was copied from. */
    const void* source;
} GraftCloneEvent;

typedef struct GraftMessageEvent {
    uint32_t structSize;
    GraftId type;
    GraftText name;
    /* Null if the receiving plugin has not declared the type, whose layout is then unchecked. */
    const void* payload;
    /* Zero if the message names no sender. */
    GraftActor sender;
    /* Whom the engine posted it for. Zero is local. */
    uint64_t peer;
    const GraftContent* content;
} GraftMessageEvent;

typedef struct GraftChangeEvent {
    uint32_t structSize;
    GraftId type;
    GraftText component;
    /* The path of the field that was written; empty if the whole value was. */
    GraftText field;
} GraftChangeEvent;

typedef uint32_t GraftContactPhase;

enum { GRAFT_CONTACT_ENTER = 0, GRAFT_CONTACT_STAY = 1, GRAFT_CONTACT_EXIT = 2 };

typedef struct GraftContactEvent {
    uint32_t structSize;
    GraftContactPhase phase;
    /* On exit it may be gone. */
    GraftActor other;
    /* Which of each actor's colliders touch, as the producer numbers them. */
    uint32_t collider;
    uint32_t otherCollider;
    /* For collisions, as last reported. The normal points from this actor to the other. */
    GraftVec3 point;
    GraftVec3 normal;
    float depth;
} GraftContactEvent;

typedef struct GraftCorrectionEvent {
    uint32_t structSize;
    GraftVec3 displacement;
} GraftCorrectionEvent;

typedef struct GraftAnimationEvent {
    uint32_t structSize;
    GraftText clip;
    GraftText marker;
} GraftAnimationEvent;

typedef struct GraftPreviewEvent {
    uint32_t structSize;
    /* Zero: put the authored look back. */
    uint32_t on;
    /* The settings, which are a value of some message type. They are null if there are none, or the
     * receiving plugin has not declared their type. */
    GraftId type;
    const void* settings;
    /* Null only if there are none. */
    const GraftContent* content;
} GraftPreviewEvent;

typedef uint32_t GraftReadyKind;

enum { GRAFT_READY_SCENE = 0, GRAFT_READY_LAYER = 1 };

typedef struct GraftReadyEvent {
    uint32_t structSize;
    GraftReadyKind kind;
    GraftText name;
} GraftReadyEvent;

#endif
