/* The fields extension: reaching components by name and field path, with no knowledge of their
 * layouts. The caller need not have declared them. A path is such as "items[2].name"; an empty one
 * means the whole value. */
#ifndef GRAFT_ABI_FIELDS_H
#define GRAFT_ABI_FIELDS_H

#include "base.h"
#include "events.h"
#include "status.h"

#define GRAFT_FIELDS_EXTENSION "graft.fields"
#define GRAFT_FIELDS_VERSION 1U

/* Each line names the member of GraftDatum that holds the content. */
typedef uint32_t GraftDatumKind;

enum {
    GRAFT_DATUM_NULL = 0,
    GRAFT_DATUM_BOOL = 1,    /* integer */
    GRAFT_DATUM_INTEGER = 2, /* integer */
    GRAFT_DATUM_REAL = 3,    /* real */
    GRAFT_DATUM_TEXT = 4,    /* text: a string, or the name of an enum's member */
    GRAFT_DATUM_ACTOR = 5,   /* actor */
    GRAFT_DATUM_JSON = 6     /* text: anything else, as JSON */
};

/* A value on its way to or from a field. The host fills one as far as its `structSize` says. Text
 * that the host gives lasts until the calling thread next reads one. */
typedef struct GraftDatum {
    uint32_t structSize;
    GraftDatumKind kind;
    int64_t integer;
    double real;
    GraftActor actor;
    GraftText text;
} GraftDatum;

typedef struct GraftFieldsApi {
    uint32_t structSize;
    /* The name of the actor's component at `index`, in the order of its hooks; GRAFT_ERROR_ABSENT
     * beyond the last. The text lasts until the next reload. [read] */
    GraftStatus (*componentAt)(GraftWorld* world, GraftActor actor, uint32_t index,
                               GraftText* name);
    /* [read] */
    GraftStatus (*read)(GraftWorld* world, GraftActor actor, GraftText component, GraftText path,
                        GraftDatum* datum);
    /* A notified write, which changes nothing unless all of `datum` fits. */
    GraftStatus (*write)(GraftWorld* world, GraftActor actor, GraftText component, GraftText path,
                         const GraftDatum* datum);
    /* Reads a part of the entry that `awake` was given, such as "data.greeting". */
    GraftStatus (*readEntry)(GraftWorld* world, const GraftSceneEntry* entry, GraftText path,
                             GraftDatum* datum);
} GraftFieldsApi;

#endif
