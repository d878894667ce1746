/* The services extension. A service is a named table of functions that one plugin offers to all.
 *
 * Each function takes the provider's GraftWorld first, through which it finds its state. A later
 * version of a table only adds members at its end. Any other change needs the provider and all
 * consumers rebuilt, and the host holds it back until those that gave a signature agree.
 *
 * A signature is a text with a part for each member of the table, and ';' after each part. Two
 * agree if the parts that both have are equal. What stands in braces counts only where both have
 * braces. An empty signature is not checked. */
#ifndef GRAFT_ABI_SERVICES_H
#define GRAFT_ABI_SERVICES_H

#include "base.h"
#include "status.h"

#define GRAFT_SERVICES_EXTENSION "graft.services"
#define GRAFT_SERVICES_VERSION 1U

/* For `addService` in registrar.h. */
typedef struct GraftServiceDesc {
    uint32_t structSize;
    uint32_t version;
    GraftText name;
    /* Copied. */
    const void* table;
    uint32_t tableSize;
    /* Nonzero: its functions may be called from several threads at once. */
    uint32_t threadSafe;
} GraftServiceDesc;

/* For `addSignature` in registrar.h: a table as the plugin was compiled with it. */
typedef struct GraftServiceSignature {
    uint32_t structSize;
    /* Nonzero: the plugin offers the service. Otherwise it may call it, if another offers it. */
    uint32_t offered;
    GraftText service;
    GraftText text;
} GraftServiceSignature;

typedef struct GraftServicesApi {
    uint32_t structSize;
    /* Finds a service that has at least `version` and `tableSize`. What it gives lasts until the
     * next reload, so a consumer keeps the id, and looks again for each use. One that is marked
     * thread-safe is also found from parallel hooks, and is [read]. */
    GraftStatus (*find)(GraftWorld* world, GraftId name, uint32_t version, uint32_t tableSize,
                        const void** table, GraftWorld** provider);
    /* For a provider's function that cannot go on: suspends the provider, as an exception in a hook
     * would. [command] */
    GraftStatus (*fault)(GraftWorld* provider, GraftText message);
} GraftServicesApi;

#endif
