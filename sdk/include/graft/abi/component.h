/* A component: a struct type, and the hooks that the host calls on its values.
 *
 * Every hook may be null. A hook's arguments are valid during the call. It returns GRAFT_OK unless
 * its entry says otherwise. GRAFT_ERROR_EXCEPTION, returned through `fail` in world.h, reports a
 * fault and suspends the plugin. */
#ifndef GRAFT_ABI_COMPONENT_H
#define GRAFT_ABI_COMPONENT_H

#include "base.h"
#include "batch.h"
#include "status.h"
#include "type.h"

/* The event of a hook that has no data. */
typedef struct GraftEvent {
    uint32_t structSize;
} GraftEvent;

typedef struct GraftMessageEvent {
    uint32_t structSize;
    GraftId type;
    GraftText name;
    /* Null if the receiving plugin has not declared the type, since its layout is then unchecked.
     */
    const void* payload;
    /* Zero if the message names no sender. */
    GraftActor sender;
} GraftMessageEvent;

typedef struct GraftChangeEvent {
    uint32_t structSize;
    GraftId type;
    GraftText component;
    /* The path of the field that was written; empty if the whole value was. */
    GraftText field;
} GraftChangeEvent;

typedef GraftStatus (*GraftHook)(GraftWorld* world, GraftActor actor, void* value,
                                 const GraftEvent* event);
typedef GraftStatus (*GraftMessageHook)(GraftWorld* world, GraftActor actor, void* value,
                                        const GraftMessageEvent* event);
typedef GraftStatus (*GraftChangeHook)(GraftWorld* world, GraftActor actor, void* value,
                                       const GraftChangeEvent* event);

/* Another component of the same actor that a tick hook takes as a column. */
typedef struct GraftSibling {
    uint32_t structSize;
    GraftTypeRef type;
    /* Zero: the component requires it, and cannot be on an actor without it. */
    uint32_t optional;
} GraftSibling;

typedef struct GraftTickHook {
    uint32_t structSize;
    GraftStatus (*run)(GraftWorld* world, const GraftBatch* batch);
    const GraftSibling* siblings;
    uint32_t siblingCount;
    uint32_t siblingStride;
} GraftTickHook;

typedef struct GraftComponentDesc {
    uint32_t structSize;
    /* A struct type: the component's name, size, alignment, fields and value operations. */
    GraftTypeRef type;
    /* Once, at creation, even on an actor that is not live. Any error undoes the creation. */
    GraftHook awake;
    /* Once, before any tick, even on an inactive actor. It waits while the layer is withheld. */
    GraftHook start;
    /* The actor goes live, or stops being live. The two alternate. */
    GraftHook onActivate;
    GraftHook onDeactivate;
    /* The component begins or ceases to run, through its actor or its switch. The two alternate. */
    GraftHook onEnable;
    GraftHook onDisable;
    /* Each frame, for the components that run. */
    const GraftTickHook* update;
    /* A message reaches a component that runs. */
    GraftMessageHook onMessage;
    /* Any component of the actor was written through `set` or by field path. */
    GraftChangeHook onChanged;
    /* Before `remove`, but not before `destroy`. GRAFT_ERROR_VETOED refuses the removal. */
    GraftHook onRemove;
    /* After the component's code was replaced. */
    GraftHook onReloaded;
    /* Once for each successful `awake`, while all of the actor can still be read. */
    GraftHook onDestroy;
} GraftComponentDesc;

#endif
