/* A component: a struct type, and the hooks that the host calls on its values.
 *
 * Every hook may be null. A hook's arguments are valid during the call. It returns GRAFT_OK unless
 * its entry says otherwise. GRAFT_ERROR_EXCEPTION, returned through `fail` in world.h, reports a
 * fault and suspends the plugin. */
#ifndef GRAFT_ABI_COMPONENT_H
#define GRAFT_ABI_COMPONENT_H

#include "base.h"
#include "batch.h"
#include "events.h"
#include "status.h"
#include "type.h"

/* Hooks differ only in their event. `value` is the component. */
#define GRAFT_DEFINE_HOOK(Hook, Event)                                             \
    typedef GraftStatus (*Hook)(GraftWorld * world, GraftActor actor, void* value, \
                                const Event* event)
GRAFT_DEFINE_HOOK(GraftHook, GraftEvent);
GRAFT_DEFINE_HOOK(GraftAwakeHook, GraftAwakeEvent);
GRAFT_DEFINE_HOOK(GraftCloneHook, GraftCloneEvent);
GRAFT_DEFINE_HOOK(GraftMessageHook, GraftMessageEvent);
GRAFT_DEFINE_HOOK(GraftChangeHook, GraftChangeEvent);
GRAFT_DEFINE_HOOK(GraftContactHook, GraftContactEvent);
GRAFT_DEFINE_HOOK(GraftCorrectionHook, GraftCorrectionEvent);
GRAFT_DEFINE_HOOK(GraftAnimationHook, GraftAnimationEvent);
GRAFT_DEFINE_HOOK(GraftPreviewHook, GraftPreviewEvent);
GRAFT_DEFINE_HOOK(GraftReadyHook, GraftReadyEvent);
#undef GRAFT_DEFINE_HOOK

/* Another component of the same actor, or a resource, that a tick hook takes as a column. A
 * component cannot be on an actor that lacks a required sibling. */
typedef struct GraftSibling {
    uint32_t structSize;
    GraftTypeRef type;
    GraftNeed need;
    /* Nonzero: the hook never writes it, so a tick does not count as a change. Since ABI 2. */
    uint32_t readOnly;
} GraftSibling;

/* `run` gets many actors at a time; see batch.h. */
typedef struct GraftTickHook {
    uint32_t structSize;
    GraftStatus (*run)(GraftWorld* world, const GraftBatch* batch);
    const GraftSibling* siblings;
    uint32_t siblingCount;
    uint32_t siblingStride;
    /* Nonzero: the hook never writes its own component. Since ABI 2. */
    uint32_t readOnly;
} GraftTickHook;

/* For `addComponent` and `addScript` in registrar.h. */
typedef struct GraftComponentDesc {
    uint32_t structSize;
    /* A struct type: the component's name, size, alignment, fields and value operations. */
    GraftTypeRef type;
    /* Once, at creation, even on an actor that is not live. Any error undoes the creation. */
    GraftAwakeHook awake;
    /* Once, before any tick, even on an inactive actor. It waits while the layer is withheld. */
    GraftHook start;
    /* The actor goes live, or stops being live. The two alternate. */
    GraftHook onActivate;
    GraftHook onDeactivate;
    /* The component begins or ceases to run, through its actor or its switch. The two alternate. */
    GraftHook onEnable;
    GraftHook onDisable;

    /* These reach only components that run. */
    /* Each frame that the component's cadence and its actor's level of detail admit. */
    const GraftTickHook* update;
    /* Each fixed step. */
    const GraftTickHook* fixedUpdate;
    /* Each frame, after all contacts and every `update`. */
    const GraftTickHook* lateUpdate;
    /* A message was sent to the actor, or emitted while it subscribes; or a timer is due. */
    GraftMessageHook onMessage;
    /* Two solid colliders touch. */
    GraftContactHook onCollision;
    /* Two colliders overlap, of which one or both are triggers. */
    GraftContactHook onTrigger;
    /* Physics pushed the actor's body out of another. */
    GraftCorrectionHook onCollisionCorrection;
    /* One of the actor's clips passed a marker. */
    GraftAnimationHook onAnimationEvent;
    /* An editor tries out lighting, or has finished. It goes to all actors. */
    GraftPreviewHook onEnvironmentPreview;
    /* A scene was loaded or a layer presented, and its actors have started. It goes to all. */
    GraftReadyHook onReady;

    /* Any component of the actor was written through `set` or by field path, live or not. */
    GraftChangeHook onChanged;
    /* The value leaves its pool, before `awake`; or rejoins it, in place of its destructor. */
    GraftHook onAcquire;
    GraftHook onRelease;
    /* On a copy, before `awake`. */
    GraftCloneHook onClone;
    /* Before `remove`, but not before `destroy`. GRAFT_ERROR_VETOED refuses the removal. */
    GraftHook onRemove;
    /* After the component's code was replaced. */
    GraftHook onReloaded;
    /* Once for each successful `awake`, while all of the actor can still be read. */
    GraftHook onDestroy;

    /* Judges a value before its `awake`, and a proposed one before each notified write. Any error
     * refuses it, with the reason given to `fail`. It must change neither the value nor the World.
     */
    GraftHook validate;
} GraftComponentDesc;

#endif
