/* The vocabulary of the C ABI, and the conventions that all of its headers follow.
 *
 * Growth. A struct that can grow starts with `structSize`, which its writer sets to `sizeof`; zero
 * there is refused. It gains members only beyond its former `sizeof`, so padding may hold anything.
 * A reader takes a member beyond `structSize` as zero. Zero always means the default, so clear a
 * struct before filling it. An array of such structs has a stride. No other struct ever changes.
 *
 * Pointers. Unless an entry says otherwise, a pointer argument is borrowed for the call alone. The
 * host copies every string and descriptor that it keeps.
 *
 * Threads. Unless an entry says otherwise, it is called on the game thread: the one that steps the
 * World and applies reloads. Elsewhere it fails with GRAFT_ERROR_WRONG_THREAD. Two marks widen
 * that. [read] means any thread, while no frame or reload is running. [command] means also the hook
 * of a parallel component, where it returns GRAFT_QUEUED and gives no handle; it is applied when
 * all tiles are done, in their order.
 *
 * Failure. No exception or long jump may cross the boundary in either direction. */
#ifndef GRAFT_ABI_BASE_H
#define GRAFT_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

/* The ABI that these headers describe. It rises whenever they grow, and a host refuses a plugin
 * that needs a newer one. So all that a plugin was compiled with is there, with no need to ask. */
#define GRAFT_ABI_VERSION 2U

/* UTF-8 bytes, with no terminator. `data` may be null when `size` is zero. */
typedef struct GraftText {
    const char* data;
    size_t size;
} GraftText;

/* An initialiser for a GraftText, from a string literal. */
#define GRAFT_TEXT(literal) \
    { literal, sizeof(literal) - 1 }

/* The identity of a type: the 64-bit FNV-1a hash of its name. The host refuses a collision. */
typedef uint64_t GraftId;

#define GRAFT_ID_BASIS UINT64_C(0xcbf29ce484222325)
#define GRAFT_ID_PRIME UINT64_C(0x100000001b3)

/* The id of `name`. Any thread. */
static inline GraftId graftId(GraftText name) {
    GraftId id = GRAFT_ID_BASIS;
    for (size_t i = 0; i < name.size; ++i) {
        id = (id ^ (unsigned char)name.data[i]) * GRAFT_ID_PRIME;
    }
    return id;
}

/* A handle to an actor of one World. Zero is null. A handle carries a generation, so one that has
 * outlived its actor never reaches another. It stays good across reloads and may be stored. */
typedef uint64_t GraftActor;

/* A point or a direction. */
typedef struct GraftVec3 {
    float x;
    float y;
    float z;
} GraftVec3;

/* One plugin's view of one World; see world.h. */
typedef struct GraftWorld GraftWorld;

#endif
