/* The layers extension. A layer is a named group of actors with one switch: while it is withheld,
 * none of them is live. A layer is presented until it is set otherwise. */
#ifndef GRAFT_ABI_LAYERS_H
#define GRAFT_ABI_LAYERS_H

#include "base.h"
#include "status.h"

#define GRAFT_LAYERS_EXTENSION "graft.layers"
#define GRAFT_LAYERS_VERSION 1U

typedef struct GraftLayersApi {
    uint32_t structSize;
    /* Switches every actor of the layer, and then runs their hooks. In a callback, actors that have
     * not started yet do so at the next flush. */
    GraftStatus (*setPresented)(GraftWorld* world, GraftText layer, uint32_t presented);
    /* Gives 1 also for a layer that nothing has named yet. [read] */
    GraftStatus (*isPresented)(GraftWorld* world, GraftText layer, uint32_t* presented);
    /* Destroys every actor of the layer. All are dead before the first teardown begins. */
    GraftStatus (*unload)(GraftWorld* world, GraftText layer);
} GraftLayersApi;

#endif
