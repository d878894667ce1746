/* What a type's migration function sees of a value that an earlier version of the type stored, and
 * what its decoder sees of an entry in a scene.
 *
 * The value is a tree of parts, by the names that the earlier version had. A struct has named
 * members, and so have a variant (one, named as the held type) and a map whose keys are strings or
 * enums. An array, a list and flags have elements; any other map is a list of [key, value] pairs.
 * An enum is the name of its member, and an empty optional is null.
 *
 * All of it is valid only during that function, and on its thread. The first entry that
 * fails refuses the reload or the scene, with a message that names the cause; later ones do
 * nothing. */
#ifndef GRAFT_ABI_STORED_H
#define GRAFT_ABI_STORED_H

#include "base.h"
#include "fields.h"
#include "status.h"

typedef struct GraftStored GraftStored;
typedef struct GraftStoredPart GraftStoredPart;

typedef uint32_t GraftStoredKind;

enum {
    GRAFT_STORED_NULL = 0,
    GRAFT_STORED_BOOL = 1,
    GRAFT_STORED_NUMBER = 2,
    GRAFT_STORED_TEXT = 3,
    GRAFT_STORED_ACTOR = 4,
    GRAFT_STORED_LIST = 5,
    GRAFT_STORED_OBJECT = 6
};

typedef struct GraftStoredApi {
    uint32_t structSize;
    /* Refuses the reload with this message, and returns `status`. */
    GraftStatus (*fail)(GraftStored* stored, GraftStatus status, GraftText message);
    /* What the part is. */
    GraftStoredKind (*kind)(GraftStored* stored, const GraftStoredPart* part);
    /* Nonzero if the part has a member of that name. */
    uint32_t (*has)(GraftStored* stored, const GraftStoredPart* part, GraftText name);
    /* Null if it fails. */
    const GraftStoredPart* (*member)(GraftStored* stored, const GraftStoredPart* part,
                                     GraftText name);
    /* The number of members or elements. */
    size_t (*count)(GraftStored* stored, const GraftStoredPart* part);
    /* A member or element, and its name if `name` is not null. Null if it fails. */
    const GraftStoredPart* (*at)(GraftStored* stored, const GraftStoredPart* part, size_t index,
                                 GraftText* name);
    /* Reads a part as `datum->kind`: any number as REAL, a whole one as INTEGER. In a scene,
     * a reference or null reads as an ACTOR. */
    GraftStatus (*read)(GraftStored* stored, const GraftStoredPart* part, GraftDatum* datum);
} GraftStoredApi;

/* What a migration function or a decoder is given. */
struct GraftStored {
    uint32_t structSize;
    /* Of the type that stored it. */
    uint32_t version;
    const GraftStoredApi* api;
    const GraftStoredPart* whole;
};

#endif
