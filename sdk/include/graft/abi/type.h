/* The schema of a value. With it the host reads, writes and migrates data by name, and keeps the
 * data while its plugin is away. */
#ifndef GRAFT_ABI_TYPE_H
#define GRAFT_ABI_TYPE_H

#include "base.h"
#include "stored.h"
#include "value_ops.h"

/* One of the constants below, or what `addType` gave during the same `describe`. Zero is none. */
typedef uint32_t GraftTypeRef;

enum {
    GRAFT_TYPE_BOOL = 1, /* one byte, 0 or 1 */
    GRAFT_TYPE_INT8 = 2,
    GRAFT_TYPE_INT16 = 3,
    GRAFT_TYPE_INT32 = 4,
    GRAFT_TYPE_INT64 = 5,
    GRAFT_TYPE_UINT8 = 6,
    GRAFT_TYPE_UINT16 = 7,
    GRAFT_TYPE_UINT32 = 8,
    GRAFT_TYPE_UINT64 = 9,
    GRAFT_TYPE_FLOAT = 10,
    GRAFT_TYPE_DOUBLE = 11,
    GRAFT_TYPE_ACTOR = 12 /* a GraftActor */
};

/* What a type is made of. Each line names the members of GraftTypeDesc that the kind reads. */
typedef uint32_t GraftKind;

enum {
    GRAFT_KIND_STRUCT = 0,    /* name, fields */
    GRAFT_KIND_ENUM = 1,      /* element (an integer type), members */
    GRAFT_KIND_FLAGS = 2,     /* the same, and a value is any union of members */
    GRAFT_KIND_ARRAY = 3,     /* element, length */
    GRAFT_KIND_STRING = 4,    /* container */
    GRAFT_KIND_LIST = 5,      /* container, element */
    GRAFT_KIND_OPTIONAL = 6,  /* container, element */
    GRAFT_KIND_VARIANT = 7,   /* container, fields (the alternatives: only their types count) */
    GRAFT_KIND_MAP = 8,       /* container, key, element */
    GRAFT_KIND_TRANSIENT = 9, /* opaque: never read, and built afresh at each reload */
    GRAFT_KIND_CODEC = 10,    /* container, element: opaque, and kept as a value of `element` */

    /* Since ABI 2. */
    /* name, fields: a struct with no identity. The name is a word for messages, such as "vec". */
    GRAFT_KIND_TUPLE = 11,
    /* element (a number), numerator, denominator: a count of that fraction of a second. */
    GRAFT_KIND_DURATION = 12,
    /* name: stands for the struct of that name, which is added later, and has its size and
     * alignment. So a struct can hold itself, inside a container. */
    GRAFT_KIND_REFERENCE = 13,
    /* name (of the base), container: owns nothing, or one object of a class that some plugin has
     * given to `addSubclass` for that base. */
    GRAFT_KIND_POLYMORPHIC = 14
};

/* For `flags` in GraftTypeDesc. Since ABI 2. */
enum {
    GRAFT_CONTAINER_CONTIGUOUS = 1, /* a list whose elements follow the one at index 0 */
    GRAFT_CONTAINER_UNORDERED = 2,  /* the order of its elements or entries means nothing */
    GRAFT_CONTAINER_SET = 4,        /* a list that takes no element that equals another */
    GRAFT_CONTAINER_MULTIMAP = 8,   /* a map whose `insert` always adds an entry */
    GRAFT_CONTAINER_POINTER = 16,   /* an optional whose element lies on the heap */
    GRAFT_STRUCT_MUTABLE = 32       /* code that has it only for reading may still write a field */
};

/* A member of a struct, at `offset` bytes from its beginning. */
typedef struct GraftField {
    uint32_t structSize;
    GraftTypeRef type;
    GraftText name;
    uint32_t offset;
} GraftField;

/* Stored values follow its name. */
typedef struct GraftEnumMember {
    uint32_t structSize;
    GraftText name;
    /* The value's bits, sign-extended where the integer type is signed. */
    uint64_t value;
} GraftEnumMember;

/* For `addType` in registrar.h. */
typedef struct GraftTypeDesc {
    uint32_t structSize;
    GraftKind kind;
    /* A struct's stable name, such as "game.Health": its identity across builds and plugins. An
     * enum may have a name too. Describing it again then gives the same reference. */
    GraftText name;
    uint32_t size;
    uint32_t alignment;
    /* For containers: a number that stands for the implementation, its standard library and its
     * heap. Two builds share or hand over a container in place only if their tags are equal. The
     * same for a codec's layout; with zero there, each reload rebuilds its values. */
    uint64_t toolchain;
    const GraftValueOps* ops;
    const GraftContainerOps* container;
    const GraftField* fields;
    uint32_t fieldCount;
    uint32_t fieldStride;
    const GraftEnumMember* members;
    uint32_t memberCount;
    uint32_t memberStride;
    GraftTypeRef key;
    GraftTypeRef element;
    uint32_t length;
    /* For structs. Zero means 1. Values that a higher version stored refuse the reload. */
    uint32_t version;
    /* Optional. Finishes a value that a lower version stored, once its fields have followed their
     * names. It runs before the reload commits, has no World, and refuses the reload by failing. */
    GraftStatus (*migrate)(void* value, GraftStored* stored);
    /* Optional. Reads a scene's entry for a component or resource of this type into `value`, which
     * holds its defaults. It may be called several times for one entry, and refuses the scene by
     * failing. GRAFT_ERROR_UNSUPPORTED, not through `fail`, leaves the entry to the host. */
    GraftStatus (*decode)(void* value, GraftStored* entry);
    /* For transients. When a plugin that only uses a type leaves, the values are rebuilt if their
     * transients may point into that plugin. `wasReached` says whether this build's code has had
     * access to the inside of any value of this transient; null means that it has. `onlyData` is
     * nonzero if no value can point to code or to static data, whoever wrote it. */
    uint32_t (*wasReached)(void);
    uint32_t onlyData;
    /* Nonzero: a value may point to static data of the build that wrote it, so each
     * reload rebuilds it. */
    uint32_t boundToBuild;
    uint32_t flags;
    uint64_t numerator;
    uint64_t denominator;
} GraftTypeDesc;

/* For `addSubclass` in registrar.h. `pointer` is a value of the kind GRAFT_KIND_POLYMORPHIC. */
typedef struct GraftSubclassDesc {
    uint32_t structSize;
    /* A struct. */
    GraftTypeRef type;
    GraftText base;
    /* Makes the pointer own a default object of this class. */
    GraftStatus (*emplace)(void* pointer);
    /* The object if it is of exactly this class, or else null. */
    void* (*find)(const void* pointer);
} GraftSubclassDesc;

/* For `describeField` in registrar.h. Tools show it, and the host enforces none of it. Members that
 * are zero change nothing, so several calls add up. */
typedef struct GraftFieldNotes {
    uint32_t structSize;
    /* Nonzero: `minimum` and `maximum` count. Either may be infinite. */
    uint32_t hasRange;
    double minimum;
    double maximum;
    GraftText description;
    GraftText unit;
} GraftFieldNotes;

#endif
