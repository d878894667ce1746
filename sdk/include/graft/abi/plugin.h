/* The whole C ABI, and the one symbol that a plugin exports. A plugin links nothing of the host. */
#ifndef GRAFT_ABI_PLUGIN_H
#define GRAFT_ABI_PLUGIN_H

#include "assets.h"
#include "base.h"
#include "belonging.h"
#include "budget.h"
#include "builder.h"
#include "clock.h"
#include "fields.h"
#include "flow.h"
#include "layers.h"
#include "lookup.h"
#include "messages.h"
#include "pools.h"
#include "producers.h"
#include "queries.h"
#include "registrar.h"
#include "services.h"
#include "slots.h"
#include "status.h"
#include "swarms.h"
#include "world.h"

/* What a plugin is, and how to ask it for the rest. */
typedef struct GraftPlugin {
    uint32_t structSize;
    /* GRAFT_ABI_VERSION. The host checks it before it reads any further. */
    uint32_t abiVersion;
    /* One word, by which others depend on it and its builds replace each other. */
    GraftText name;
    /* "major.minor.patch"; later parts may be left out. */
    GraftText version;
    /* Called once each time the library is opened, perhaps while an older build still runs. */
    GraftStatus (*describe)(GraftRegistrar* registrar, void* userData);
    /* Passed to `describe`. */
    void* userData;
} GraftPlugin;

/* The entry point. What it returns must last until `describe` has returned. */
typedef const GraftPlugin* (*GraftPluginEntry)(void);

#define GRAFT_PLUGIN_ENTRY_NAME "graftPluginEntry"

/* Plugins that are linked into one program each need an entry point of another name. The build
 * gives it as GRAFT_STATIC_ENTRY, and it is not exported. */
#ifdef GRAFT_STATIC_ENTRY
#define GRAFT_ENTRY_FUNCTION GRAFT_STATIC_ENTRY
#define GRAFT_VISIBLE
#else
#define GRAFT_ENTRY_FUNCTION graftPluginEntry
#ifdef _WIN32
#define GRAFT_VISIBLE __declspec(dllexport)
#else
#define GRAFT_VISIBLE __attribute__((visibility("default")))
#endif
#endif

#ifdef __cplusplus
#define GRAFT_EXPORT extern "C" GRAFT_VISIBLE
#else
#define GRAFT_EXPORT GRAFT_VISIBLE
#endif

/* Begins the entry point's definition: GRAFT_PLUGIN_ENTRY { return &plugin; } */
#define GRAFT_PLUGIN_ENTRY                                      \
    GRAFT_EXPORT const GraftPlugin* GRAFT_ENTRY_FUNCTION(void); \
    GRAFT_EXPORT const GraftPlugin* GRAFT_ENTRY_FUNCTION(void)

#endif
