/* Finding a component without a call into the host. Since ABI 2.
 *
 *     Health* health = graftLookUp(world, actor, healthId, 1);
 *     if (health == NULL) world->api->get(world, actor, healthId, (void**)&health);
 *
 * A GraftLookup lies directly behind each GraftWorld. It is a cache that `get` and `read` fill, and
 * the host may empty it at any call. A host whose storage is laid out otherwise leaves it empty. So
 * a miss says nothing, and only the call can tell why there is no value. */
#ifndef GRAFT_ABI_LOOKUP_H
#define GRAFT_ABI_LOOKUP_H

#include "base.h"
#include "world.h"

/* Qt has a macro of this name. */
#pragma push_macro("slots")
#undef slots

#if defined(_MSC_VER) && !defined(__clang__)
#ifdef __cplusplus
extern "C"
#endif
    unsigned __int64
    __readgsqword(unsigned long offset);
#pragma intrinsic(__readgsqword)
#endif

/* The host's own structs lie where these are read. */
#if defined(__GNUC__) || defined(__clang__)
#define GRAFT_DETAIL_MAY_ALIAS __attribute__((__may_alias__))
#define GRAFT_DETAIL_ALWAYS_INLINE __attribute__((__always_inline__))
#define GRAFT_DETAIL_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define GRAFT_DETAIL_RARELY(condition) (__builtin_expect((long)(condition), 0) != 0)
#else
#define GRAFT_DETAIL_MAY_ALIAS
#define GRAFT_DETAIL_ALWAYS_INLINE
#define GRAFT_DETAIL_ASSUME(condition) ((void)0)
#define GRAFT_DETAIL_RARELY(condition) (condition)
#endif

#define GRAFT_TILE_ROWS 512U

/* What the lower half of a handle indexes. The upper half is the generation. */
typedef struct GraftLookupRecord {
    uint32_t generation;
    uint32_t row;
    uint16_t archetype;
    uint16_t reserved[3];
} GRAFT_DETAIL_MAY_ALIAS GraftLookupRecord;

typedef struct GraftLookupRecords {
    const GraftLookupRecord* records;
    size_t count;
} GraftLookupRecords;

/* The values of one type in GRAFT_TILE_ROWS rows. */
typedef struct GraftLookupTile {
    char* values;
    /* Whoever takes a value in order to write it stores the World's version here. */
    uint64_t written;
    /* The rows that have a value: how many, and a bit for each. */
    uint32_t presentCount;
    uint64_t present[GRAFT_TILE_ROWS / 64];
} GRAFT_DETAIL_MAY_ALIAS GraftLookupTile;

/* The values of one type in one archetype. */
typedef struct GraftLookupColumn {
    char* firstTile;
    size_t tileStride;
    size_t valueSize;
} GraftLookupColumn;

typedef struct GraftLookupType {
    /* Zero in an empty place. */
    GraftId id;
    size_t archetypeCount;
    /* By archetype. None is null: one that is not known has a single tile with no values. */
    const GraftLookupColumn* const* columns;
    uint64_t reserved;
} GraftLookupType;

/* The tables that `extension` gives, at the versions of these headers. */
typedef struct GraftExtensions {
    uint32_t structSize;
    const struct GraftAssetsApi* assets;
    const struct GraftBudgetApi* budget;
    const struct GraftBuilderApi* builder;
    const struct GraftClockApi* clock;
    const struct GraftFieldsApi* fields;
    const struct GraftLayersApi* layers;
    const struct GraftMessagesApi* messages;
    const struct GraftPoolsApi* pools;
    const struct GraftProducersApi* producers;
    const struct GraftQueriesApi* queries;
    const struct GraftServicesApi* services;
    const struct GraftSlotsApi* slots;
    const struct GraftSwarmsApi* swarms;
    const struct GraftBelongingApi* belonging;
    const struct GraftFlowApi* flow;
} GraftExtensions;

typedef struct GraftLookup {
    /* It never changes. Any thread. */
    const GraftExtensions* extensions;
    /* Only the thread for which `graftThisThread` gives this value may read the rest. */
    const uintptr_t* gameThread;
    /* A type lies `id & typeMask` bytes into this, or further on but before the next empty place.
     */
    const GraftLookupType* types;
    uint64_t typeMask;
    const GraftLookupRecords* actors;
    const uint64_t* version;
} GraftLookup;

/* The one that lies behind `world`, which must not be null. */
static inline const GraftLookup* graftLookupOf(const GraftWorld* world) {
    return (const GraftLookup*)(const void*)(world + 1);
}

/* The address of the calling thread's control block. Hosts exist only for x86-64 and ARM64. */
static inline uintptr_t graftThisThread(void) {
    uintptr_t thread = UINTPTR_MAX;
#if defined(__x86_64__) && defined(_WIN32)
    __asm__("{movq %%gs:0x30, %0|mov %0, qword ptr gs:[0x30]}" : "=r"(thread));
#elif defined(__x86_64__)
    __asm__("{movq %%fs:0, %0|mov %0, qword ptr fs:[0]}" : "=r"(thread));
#elif defined(__aarch64__) && defined(__linux__)
    __asm__("mrs %0, tpidr_el0" : "=r"(thread));
#elif defined(_M_X64)
    thread = __readgsqword(0x30);
#endif
    return thread;
}

/* `thread != graftThisThread()`, in one instruction where the compiler allows that. */
static inline int graftDetailIsOtherThread(uintptr_t thread) {
#if defined(__x86_64__) && !defined(_WIN32) && defined(__GCC_ASM_FLAG_OUTPUTS__)
    unsigned char differs = 0;
    __asm__("{cmpq %%fs:0, %1|cmp %1, qword ptr fs:[0]}" : "=@ccne"(differs) : "r"(thread));
    return differs;
#else
    return thread != graftThisThread() ? 1 : 0;
#endif
}

/* NOLINTBEGIN(modernize-use-nullptr,modernize-use-auto): this is C */
/* The column in which a declared component of the actor would lie, or null. For the game thread. */
GRAFT_DETAIL_ALWAYS_INLINE static inline const GraftLookupColumn* graftDetailColumnOf(
    const GraftLookup* lookup, GraftActor actor, GraftId id) {
    const GraftLookupType* type =
        (const GraftLookupType*)(const void*)((const char*)lookup->types + (id & lookup->typeMask));
    while (GRAFT_DETAIL_RARELY(type->id != id)) {
        if ((++type)->id == 0) {
            return NULL;
        }
    }
    if (GRAFT_DETAIL_RARELY((uint32_t)actor >= lookup->actors->count)) {
        return NULL;
    }
    const GraftLookupRecord* const record = lookup->actors->records + (uint32_t)actor;
    if (GRAFT_DETAIL_RARELY(record->generation != (uint32_t)(actor >> 32U) ||
                            record->archetype >= type->archetypeCount)) {
        return NULL;
    }
    GRAFT_DETAIL_ASSUME(type->columns[record->archetype] != NULL);
    return type->columns[record->archetype];
}

/* What `get` would give, or if `writes` is zero `read`; or else null. `world` must not be null.
 * Any thread. */
GRAFT_DETAIL_ALWAYS_INLINE static inline void* graftLookUp(const GraftWorld* world,
                                                           GraftActor actor, GraftId id,
                                                           int writes) {
    const GraftLookup* const lookup = graftLookupOf(world);
#if defined(__GNUC__) || defined(__clang__)
    const uintptr_t gameThread = __atomic_load_n(lookup->gameThread, __ATOMIC_RELAXED);
#else
    const uintptr_t gameThread = *(const volatile uintptr_t*)lookup->gameThread;
#endif
    if (GRAFT_DETAIL_RARELY(graftDetailIsOtherThread(gameThread) != 0)) {
        return NULL;
    }
    const GraftLookupColumn* const column = graftDetailColumnOf(lookup, actor, id);
    if (column == NULL) {
        return NULL;
    }
    const GraftLookupRecord* const record = lookup->actors->records + (uint32_t)actor;
    GraftLookupTile* const tile =
        (GraftLookupTile*)(void*)(column->firstTile +
                                  record->row / GRAFT_TILE_ROWS * column->tileStride);
    if (GRAFT_DETAIL_RARELY(tile->presentCount != GRAFT_TILE_ROWS)) {
        /* Read again, so that the usual case need not keep it. */
        const uint32_t place = *(const volatile uint32_t*)&record->row % GRAFT_TILE_ROWS;
        if ((tile->present[place / 64] >> (place % 64) & 1U) == 0) {
            return NULL;
        }
    }
    if (writes != 0) {
#if defined(__GNUC__) || defined(__clang__)
        __atomic_store_n(&tile->written, *lookup->version, __ATOMIC_RELAXED);
#else
        *(volatile uint64_t*)&tile->written = *lookup->version;
#endif
    }
    char* const value = tile->values + record->row % GRAFT_TILE_ROWS * column->valueSize;
    GRAFT_DETAIL_ASSUME(value != NULL);
    return value;
}
/* NOLINTEND(modernize-use-nullptr,modernize-use-auto) */

#pragma pop_macro("slots")

#endif
