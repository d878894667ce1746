/* The core table: what a plugin can do to a World.
 *
 * Every entry may be called between frames and from any callback (a hook, an observer, `onLoad`).
 * Where the two differ, the entry says how. An entry that takes or gives a value's address accepts
 * only types that the calling plugin declared, because only their layouts have been checked. */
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

typedef struct GraftInitialValue {
    uint32_t structSize;
    GraftId type;
    const void* value;
} GraftInitialValue;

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
} GraftSpawn;

typedef struct GraftWorldApi {
    uint32_t structSize;

    /* Fetches a further table that has at least `version`. It lasts as long as the host. */
    GraftStatus (*extension)(GraftWorld* world, GraftText name, uint32_t version,
                             const void** table);
    /* Describes the latest failure in this World. The text lasts until the next call into it. */
    GraftStatus (*lastError)(GraftWorld* world, GraftText* message);
    /* Says why the running callback fails, and returns `status` for the callback to return. */
    GraftStatus (*fail)(GraftWorld* world, GraftStatus status, GraftText message);
    /* Writes to the plugin's log. `about` may be zero. */
    GraftStatus (*log)(GraftWorld* world, GraftLogLevel level, GraftActor about, GraftText text);
    /* Succeeds if the type is loaded and the calling plugin declared it. */
    GraftStatus (*checkType)(GraftWorld* world, GraftId type);

    /* Creates an actor. In a callback, `start` and activation wait for the next flush. */
    GraftStatus (*spawn)(GraftWorld* world, const GraftSpawn* spawn, GraftActor* actor);
    /* Ends an actor at once. In a callback, its teardown waits for the end of the frame, and it can
     * be read until then. Destroying it again is harmless: the handle is stale. */
    GraftStatus (*destroy)(GraftWorld* world, GraftActor actor);
    /* The oldest living actor of that name. */
    GraftStatus (*find)(GraftWorld* world, GraftText name, GraftActor* actor);
    /* The text lasts until the actor's teardown ends. */
    GraftStatus (*name)(GraftWorld* world, GraftActor actor, GraftText* name);
    /* Gives GRAFT_ACTOR_ bits; none for a stale handle. */
    GraftStatus (*actorState)(GraftWorld* world, GraftActor actor, uint32_t* state);
    /* Sets the actor's own switch, and runs the hooks before it returns. */
    GraftStatus (*setActive)(GraftWorld* world, GraftActor actor, uint32_t active);

    /* Gives GRAFT_COMPONENT_ bits; none for a stale handle or an unknown type. */
    GraftStatus (*componentState)(GraftWorld* world, GraftActor actor, GraftId type,
                                  uint32_t* state);
    /* Sets a component's own switch, and runs the hooks before it returns. */
    GraftStatus (*setEnabled)(GraftWorld* world, GraftActor actor, GraftId type, uint32_t enabled);
    /* The component's address. Writes through it are silent. It lasts until the outermost callback
     * returns; outside callbacks, until the next step, reload, spawn, destroy, add or remove. */
    GraftStatus (*get)(GraftWorld* world, GraftActor actor, GraftId type, void** value);
    /* Writes the component and notifies. If it is absent, this is `add`. */
    GraftStatus (*set)(GraftWorld* world, GraftActor actor, GraftId type, const void* value);
    /* Adds a copy of `value`, or the default if that is null. GRAFT_QUEUED in a callback. */
    GraftStatus (*add)(GraftWorld* world, GraftActor actor, GraftId type, const void* value);
    /* Removes the component. GRAFT_QUEUED in a callback. */
    GraftStatus (*remove)(GraftWorld* world, GraftActor actor, GraftId type);

    /* Queues a copy of `payload` for a live actor. `sender` may be zero. */
    GraftStatus (*send)(GraftWorld* world, GraftActor target, GraftId type, const void* payload,
                        GraftActor sender);
    /* Subscribes until `cancel`, or until this build of the plugin leaves. Not in `onUnload`. */
    GraftStatus (*observe)(GraftWorld* world, const GraftObserver* observer,
                           GraftSubscription* subscription);
    /* Ends a subscription. Cancelling it again succeeds and does nothing. */
    GraftStatus (*cancel)(GraftWorld* world, GraftSubscription subscription);
} GraftWorldApi;

/* The host makes one for each build of a plugin in each World, and so knows who is calling. It can
 * be kept while that build is mapped and the host's Runtime lives. Once the World has ended or the
 * build has been retired, every call fails with GRAFT_ERROR_WRONG_PHASE. */
struct GraftWorld {
    const GraftWorldApi* api;
};

#endif
