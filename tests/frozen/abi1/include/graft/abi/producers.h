/* The producers extension: how physics, animation, an editor or the engine raise events. Each call
 * only queues; the frame delivers. An actor that is named must be live. */
#ifndef GRAFT_ABI_PRODUCERS_H
#define GRAFT_ABI_PRODUCERS_H

#include "base.h"
#include "status.h"

#define GRAFT_PRODUCERS_EXTENSION "graft.producers"
#define GRAFT_PRODUCERS_VERSION 1U

/* A pair with a trigger in it raises `onTrigger`, and any other `onCollision`. */
typedef uint32_t GraftColliderKind;

enum { GRAFT_COLLIDER_DYNAMIC = 0, GRAFT_COLLIDER_STATIC = 1, GRAFT_COLLIDER_TRIGGER = 2 };

/* One side of a contact. */
typedef struct GraftCollider {
    GraftActor actor;
    /* Tells the colliders of one actor apart. */
    uint32_t id;
    GraftColliderKind kind;
} GraftCollider;

typedef struct GraftContact {
    uint32_t structSize;
    /* Of two different actors. `first` hears first. */
    GraftCollider first;
    GraftCollider second;
    GraftVec3 point;
    /* From `first` to `second`. */
    GraftVec3 normal;
    float depth;
} GraftContact;

typedef uint32_t GraftQueue;

enum {
    GRAFT_QUEUE_MESSAGES = 0,
    GRAFT_QUEUE_CONTACTS = 1, /* with corrections */
    GRAFT_QUEUE_ANIMATION = 2,
    GRAFT_QUEUE_PREVIEWS = 3
};

typedef struct GraftProducersApi {
    uint32_t structSize;
    /* Two colliders touch. The first report of a pair makes it enter; later ones only renew its
     * geometry. The host keeps the pair, and raises *stay* itself. */
    GraftStatus (*touch)(GraftWorld* world, const GraftContact* contact);
    /* They touch no more; only the colliders' actors and ids are read, in either order, and they
     * need not be live. The host does this itself when an actor stops being live. */
    GraftStatus (*separate)(GraftWorld* world, const GraftContact* contact);
    /* The actor's body was pushed out of another. */
    GraftStatus (*correct)(GraftWorld* world, GraftActor actor, GraftVec3 displacement);
    /* Raises `onAnimationEvent`. */
    GraftStatus (*passMarker)(GraftWorld* world, GraftActor actor, GraftText clip,
                              GraftText marker);
    /* `settings` is a value of the message `type`, or null. Also delivered while paused. */
    GraftStatus (*preview)(GraftWorld* world, uint32_t on, GraftId type, const void* settings);

    /* Delivers what the queue holds now, without waiting for the frame. It fails with
     * GRAFT_ERROR_WRONG_PHASE inside a delivery of the same queue. */
    GraftStatus (*deliver)(GraftWorld* world, GraftQueue queue);
    /* Drops what the queue holds, and stops a delivery after its current event. Separations are
     * kept, so that a pair that entered still exits. */
    GraftStatus (*clear)(GraftWorld* world, GraftQueue queue);
} GraftProducersApi;

#endif
