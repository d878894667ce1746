/* The core table: what a plugin can do to a World.
 *
 * Every entry may be called between frames and from any callback (a hook, an observer, `onLoad`).
 * Where the two differ, the entry says how. An entry that takes or gives a value's address accepts
 * only types that the calling plugin declared, because only their layouts have been checked. The
 * same holds for the extensions. */
#ifndef GRAFT_ABI_WORLD_H
#define GRAFT_ABI_WORLD_H

#include "base.h"
#include "observer.h"
#include "status.h"

typedef uint32_t GraftLogLevel;

enum { GRAFT_LOG_INFO = 0, GRAFT_LOG_WARNING = 1, GRAFT_LOG_ERROR = 2 };

/* The bits that `actorState` gives. */
enum {
    GRAFT_ACTOR_ALIVE = 1,  /* not destroyed */
    GRAFT_ACTOR_ACTIVE = 2, /* its own switch is on */
    GRAFT_ACTOR_LIVE = 4    /* alive, active, and its layer is presented */
};

/* The bits that `componentState` gives. */
enum { GRAFT_COMPONENT_PRESENT = 1, GRAFT_COMPONENT_SWITCHED_ON = 2 };

/* A component for a new actor. A null `value` means the default. */
typedef struct GraftInitialValue {
    uint32_t structSize;
    GraftId type;
    const void* value;
} GraftInitialValue;

/* When a new actor gets `start` and is activated. */
typedef uint32_t GraftStartPolicy;

enum {
    GRAFT_START_DEFAULT = 0,   /* as the World's policy says; see clock.h */
    GRAFT_START_AT_ONCE = 1,   /* before `spawn` returns; in a callback, at the next flush */
    GRAFT_START_NEXT_FRAME = 2 /* at the first flush of the next frame */
};

/* All that can be said of a new actor. */
typedef struct GraftSpawn {
    uint32_t structSize;
    /* Nonzero: the actor's own switch starts off. */
    uint32_t inactive;
    /* Empty for an actor with no declared components. */
    GraftText archetype;
    GraftText name;
    GraftText layer;
    /* Copied in before any hook runs. A component that the archetype lacks is attached. */
    const GraftInitialValue* values;
    uint32_t valueCount;
    uint32_t valueStride;
    GraftStartPolicy start;
    /* Zero, or an actor whose scene and peer the new one shares, and its layer unless `layer`
     * names one. */
    GraftActor beside;
} GraftSpawn;

typedef struct GraftWorldApi {
    uint32_t structSize;

    /* Fetches a further table, by the id of its name, that has at least `version`. It lasts as long
     * as the host. Any thread. */
    GraftStatus (*extension)(GraftWorld* world, GraftId name, uint32_t version, const void** table);
    /* The code and the words of the game thread's latest failure in this World. The text lasts
     * until the next call into it. */
    GraftStatus (*lastError)(GraftWorld* world, GraftStatus* code, GraftText* message);
    /* Says why the running callback fails, and returns `status` for the callback to return. Also
     * for parallel hooks. */
    GraftStatus (*fail)(GraftWorld* world, GraftStatus status, GraftText message);
    /* Writes to the plugin's log. `about` may be zero. An unknown level is an error's. [command] */
    GraftStatus (*log)(GraftWorld* world, GraftLogLevel level, GraftActor about, GraftText text);
    /* Succeeds if the type is loaded and the calling plugin declared it. [read] */
    GraftStatus (*checkType)(GraftWorld* world, GraftId type);

    /* Creates an actor. `actor` may be null. [command] */
    GraftStatus (*spawn)(GraftWorld* world, const GraftSpawn* spawn, GraftActor* actor);
    /* Ends an actor at once. In a callback, its teardown waits for the end of the frame, and it can
     * be read until then. Destroying it again is harmless: the handle is stale. [command] */
    GraftStatus (*destroy)(GraftWorld* world, GraftActor actor);
    /* The oldest living actor of that name. [read] */
    GraftStatus (*find)(GraftWorld* world, GraftText name, GraftActor* actor);
    /* The text lasts until the actor's teardown ends. [read] */
    GraftStatus (*name)(GraftWorld* world, GraftActor actor, GraftText* name);
    /* Gives GRAFT_ACTOR_ bits; none for a stale handle. Parallel hooks may ask too. [read] */
    GraftStatus (*actorState)(GraftWorld* world, GraftActor actor, uint32_t* state);
    /* Sets the actor's own switch, and runs the hooks before it returns. [command] */
    GraftStatus (*setActive)(GraftWorld* world, GraftActor actor, uint32_t active);

    /* Gives GRAFT_COMPONENT_ bits; none for a stale handle or an unknown type. Parallel hooks
     * may ask too. [read] */
    GraftStatus (*componentState)(GraftWorld* world, GraftActor actor, GraftId type,
                                  uint32_t* state);
    /* Sets a component's own switch, and runs the hooks before it returns. [command] */
    GraftStatus (*setEnabled)(GraftWorld* world, GraftActor actor, GraftId type, uint32_t enabled);
    /* The component's address. Writes through it are silent. It lasts until the outermost callback
     * returns; outside callbacks, until the next step, reload, spawn, destroy, add or remove.
     * [read] */
    GraftStatus (*get)(GraftWorld* world, GraftActor actor, GraftId type, void** value);
    /* Writes the component and notifies. If it is absent, this is `add`. [command] */
    GraftStatus (*set)(GraftWorld* world, GraftActor actor, GraftId type, const void* value);
    /* Adds a copy of `value`, or the default if that is null. GRAFT_QUEUED in a callback.
     * [command] */
    GraftStatus (*add)(GraftWorld* world, GraftActor actor, GraftId type, const void* value);
    /* Removes the component. GRAFT_QUEUED in a callback. [command] */
    GraftStatus (*remove)(GraftWorld* world, GraftActor actor, GraftId type);
    /* The address of the World's one value of a resource. It lasts until the next reload. Parallel
     * hooks may ask too, and must only read it. [read] */
    GraftStatus (*resource)(GraftWorld* world, GraftId type, void** value);

    /* Queues a copy of `payload` for a live actor. `sender` may be zero. [command] */
    GraftStatus (*send)(GraftWorld* world, GraftActor target, GraftId type, const void* payload,
                        GraftActor sender);
    /* Subscribes until `cancel`, or until this build of the plugin leaves. Not in `onUnload`. */
    GraftStatus (*observe)(GraftWorld* world, const GraftObserver* observer,
                           GraftSubscription* subscription);
    /* Ends a subscription. Cancelling it again succeeds and does nothing. */
    GraftStatus (*cancel)(GraftWorld* world, GraftSubscription subscription);

    /* `get` for `count` actors in one call, which is faster. Each of `values` becomes an address,
     * or null if that handle is stale or its actor lacks the component. [read] */
    GraftStatus (*getMany)(GraftWorld* world, const GraftActor* actors, size_t count, GraftId type,
                           void** values);

    /* `get` and `getMany` for values that are only read. Those two count as writes for a query of
     * what has changed, and these do not. Since ABI 2. [read] */
    GraftStatus (*read)(GraftWorld* world, GraftActor actor, GraftId type, const void** value);
    GraftStatus (*readMany)(GraftWorld* world, const GraftActor* actors, size_t count, GraftId type,
                            const void** values);
} GraftWorldApi;

/* The host makes one for each build of a plugin in each World, and so knows who is calling. It can
 * be kept while that build is mapped and the host's Runtime lives. Once the World has ended or the
 * build has been retired, every call fails with GRAFT_ERROR_WRONG_PHASE. Never copy it: more lies
 * behind it, such as the GraftLookup of lookup.h. */
struct GraftWorld {
    const GraftWorldApi* api;
};

#endif
