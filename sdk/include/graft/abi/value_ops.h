/* The functions through which the host handles a plugin's values.
 *
 * The host calls them at any time from `describe` until the plugin is retired, and borrows each
 * pointer for the call alone. They must not call into a World, except that `destroy` may cancel a
 * subscription. One that fails leaves nothing half built. */
#ifndef GRAFT_ABI_VALUE_OPS_H
#define GRAFT_ABI_VALUE_OPS_H

#include "base.h"
#include "status.h"

/* For a type with none of `copy`, `move`, `assign` and `destroy`, the host copies the bytes. Any
 * other type needs `construct` and `destroy`. Without `copy` and `assign`, which come together, the
 * host copies it part by part. Without `move`, the host copies it. */
typedef struct GraftValueOps {
    uint32_t structSize;
    /* Builds the default value in raw memory. Null means all bytes zero. */
    GraftStatus (*construct)(void* target);
    /* Builds a copy of `source` in raw memory. */
    GraftStatus (*copy)(void* target, const void* source);
    /* Builds a value in raw memory, and may gut `source`, which is still destroyed afterwards. */
    GraftStatus (*move)(void* target, void* source);
    /* Makes an existing value equal to `source`. */
    GraftStatus (*assign)(void* target, const void* source);
    /* Frees what the value owns. */
    void (*destroy)(void* target);
} GraftValueOps;

/* The host knows no container's layout, and reaches its contents through these alone. A pointer
 * into a container lasts until the container is next changed. */
typedef struct GraftContainerOps {
    uint32_t structSize;
    /* All containers: the number of bytes, elements or entries; 0 or 1 for an optional; the index
     * of the held alternative for a variant. */
    size_t (*count)(const void* container);
    /* All containers: discards the contents and makes `count` return `count`, with default
     * elements. A map is only ever reset to zero. */
    GraftStatus (*reset)(void* container, size_t count);
    /* All but maps: the element at `index`. The bytes of a string follow the one at index 0.
     * Optionals and variants ignore `index`. */
    void* (*element)(void* container, size_t index);
    /* Maps: fills two arrays of `count` pointers. A list that has `append` fills only `values`. */
    void (*entries)(const void* map, const void** keys, const void** values);
    /* Maps: finds or adds the entry for `key`, and points `*value` at its value. */
    GraftStatus (*insert)(void* map, const void* key, void** value);
    /* Lists of booleans that are packed into bits offer these two in place of `element`. */
    uint8_t (*readBit)(const void* list, size_t index);
    void (*writeBit)(void* list, size_t index, uint8_t bit);
    /* Codecs offer only these two. Each overwrites its `target`, which exists. */
    GraftStatus (*encode)(void* target, const void* value);
    GraftStatus (*decode)(void* target, const void* encoded);
    /* Lists with no access by index, such as sets, offer this and `entries` in place of `element`,
     * and are only ever reset to zero. It adds an element, and may gut `element`. Since ABI 2. */
    GraftStatus (*append)(void* list, void* element);
    /* A polymorphic pointer offers `count`, `reset` to zero, and for messages this: the compiler's
     * name for the class of its object. It is optional. */
    const char* (*className)(const void* pointer);
    /* For a container that is GRAFT_CONTAINER_UNORDERED; both are optional. `buckets` gives their
     * number, and the load factor beyond which it grows. `arrange` gives it those two, and the
     * order of `keys`. That array has the address of each of its keys, or of each element of a set.
     * It gives GRAFT_ERROR_UNSUPPORTED, and loses nothing, if the result is otherwise. Since ABI 2.
     */
    size_t (*buckets)(const void* container, float* mostLoad);
    GraftStatus (*arrange)(void* container, size_t buckets, float mostLoad,
                           const void* const* keys);
} GraftContainerOps;

#endif
