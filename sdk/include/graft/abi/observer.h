/* Observers: how a plugin hears of actors, and of components that it does not own. */
#ifndef GRAFT_ABI_OBSERVER_H
#define GRAFT_ABI_OBSERVER_H

#include "base.h"
#include "status.h"

typedef uint32_t GraftObserverKind;

enum {
    GRAFT_OBSERVE_ADDED = 0,     /* a component, after its `awake` */
    GRAFT_OBSERVE_REMOVED = 1,   /* a component, before its last hooks */
    GRAFT_OBSERVE_CHANGED = 2,   /* a component, after a notified write */
    GRAFT_OBSERVE_CREATED = 3,   /* an actor, after *added* for all of its components */
    GRAFT_OBSERVE_DESTROYED = 4, /* an actor, first of all in its teardown */
    GRAFT_OBSERVE_REFUSED = 5,   /* a call that returned GRAFT_QUEUED, and failed in its turn */
    GRAFT_OBSERVE_CREATING = 6,  /* an actor, before any hook; GRAFT_ERROR_VETOED refuses it */
    GRAFT_OBSERVE_SWITCHED = 7,  /* an actor whose own switch has moved, after its hooks */
    GRAFT_OBSERVE_PEERS = 8      /* a peer that has joined or left; `value` is a GraftPeerEvent */
};

typedef struct GraftPeerEvent {
    uint32_t structSize;
    /* Zero if it has left. */
    uint32_t joined;
    uint64_t peer;
} GraftPeerEvent;

/* Valid during the call. */
typedef struct GraftObserverEvent {
    uint32_t structSize;
    GraftActor actor;
    /* The component, for *added*, *removed* and *changed*. */
    const void* value;
    /* For *changed*: the component as it was before. */
    const void* previous;
    /* For *refused*: the type that the call named, or zero, and why it failed. */
    GraftId type;
    GraftStatus status;
    GraftText message;
} GraftObserverEvent;

/* For `observe` in world.h. */
typedef struct GraftObserver {
    uint32_t structSize;
    GraftObserverKind kind;
    /* The component to observe, for *added*, *removed* and *changed*. */
    GraftId type;
    /* Returns as a hook does. */
    GraftStatus (*notify)(GraftWorld* world, void* userData, const GraftObserverEvent* event);
    void* userData;
    /* Optional. Called once when the subscription has ended, never while `notify` runs, and always
     * before the plugin is unmapped. Not called if `observe` fails. */
    void (*release)(void* userData);
    /* For *added*. Nonzero: before `observe` returns, it hears of all that exist already. */
    uint32_t includeExisting;
} GraftObserver;

/* Names a subscription within its World. Zero is null, and no number is used twice. */
typedef uint64_t GraftSubscription;

#endif
