/* The fields extension: reaching values by name and field path, with no knowledge of their layouts.
 * The caller need not have declared them. A path is such as "items[2].name"; an empty one means the
 * whole value. A write changes nothing unless all of its datum fits, and leaves the fields that an
 * object does not name as they are.
 *
 * To `read` and `write`, "@" and the number of one of the actor's script slots names that slot. */
#ifndef GRAFT_ABI_FIELDS_H
#define GRAFT_ABI_FIELDS_H

#include "datum.h"
#include "events.h"
#include "world.h"

#define GRAFT_FIELDS_EXTENSION "graft.fields"
#define GRAFT_FIELDS_VERSION 1U

typedef struct GraftFieldsApi {
    uint32_t structSize;

    /* The name of the actor's component at `index`, in the order of its hooks; GRAFT_ERROR_ABSENT
     * beyond the last. The text lasts until the next reload. [read] */
    GraftStatus (*componentAt)(GraftWorld* world, GraftActor actor, uint32_t index,
                               GraftText* name);

    /* A list of the live actors that have the component switched on. */
    GraftStatus (*holders)(GraftWorld* world, GraftText component, GraftDatum* datum);

    /* A component, or a part of it. [read] */
    GraftStatus (*read)(GraftWorld* world, GraftActor actor, GraftText component, GraftText path,
                        GraftDatum* datum);

    /* A notified write. */
    GraftStatus (*write)(GraftWorld* world, GraftActor actor, GraftText component, GraftText path,
                         const GraftDatum* datum);

    /* Adds a component, with `fields` written over its defaults. GRAFT_QUEUED in a callback. */
    GraftStatus (*add)(GraftWorld* world, GraftActor actor, GraftText component,
                       const GraftDatum* fields);

    /* Gives a draft the component if it lacks it, and writes `fields`; see builder.h. */
    GraftStatus (*provide)(GraftWorld* world, GraftActor draft, GraftText component,
                           const GraftDatum* fields);

    /* The same for a resource. [read] */
    GraftStatus (*readResource)(GraftWorld* world, GraftText resource, GraftText path,
                                GraftDatum* datum);

    /* Nothing is notified. */
    GraftStatus (*writeResource)(GraftWorld* world, GraftText resource, GraftText path,
                                 const GraftDatum* datum);

    /* Reads a part of the entry that `awake` was given, such as "data.greeting". */
    GraftStatus (*readEntry)(GraftWorld* world, const GraftSceneEntry* entry, GraftText path,
                             GraftDatum* datum);

    /* Reads a part of a message or of a preview's settings. Both arguments are the event's. */
    GraftStatus (*readContent)(GraftWorld* world, GraftId type, const GraftContent* content,
                               GraftText path, GraftDatum* datum);
} GraftFieldsApi;

#endif
