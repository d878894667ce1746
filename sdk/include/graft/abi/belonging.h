/* The belonging extension: an actor's name, layer, scene, peer, parent and children.
 *
 * A parent is what the component core.Parent names. Without the core plugin no actor has one. */
#ifndef GRAFT_ABI_BELONGING_H
#define GRAFT_ABI_BELONGING_H

#include "base.h"
#include "status.h"

#define GRAFT_BELONGING_EXTENSION "graft.belonging"
#define GRAFT_BELONGING_VERSION 1U

typedef struct GraftBelongingApi {
    uint32_t structSize;
    /* An empty name takes the name away. The text of the earlier name ends. [command] */
    GraftStatus (*setName)(GraftWorld* world, GraftActor actor, GraftText name);

    /* Empty for the default layer. The text lasts until the next call that changes the World.
     * [read] */
    GraftStatus (*layer)(GraftWorld* world, GraftActor actor, GraftText* layer);
    /* Moves the actor, and the descendants that share its layer. If that makes them live or ends
     * that, their hooks run as for `setPresented`. [command] */
    GraftStatus (*setLayer)(GraftWorld* world, GraftActor actor, GraftText layer);

    /* The asset name of the scene that the actor will be unloaded with. Empty if there is none.
     * The text lasts as long as the scene. */
    GraftStatus (*scene)(GraftWorld* world, GraftActor actor, GraftText* scene);
    /* From now on the actor and its descendants outlast their scenes. [command] */
    GraftStatus (*leaveScene)(GraftWorld* world, GraftActor actor);

    /* Whose the actor is. Zero is the local peer. [read], and also in a parallel hook. */
    GraftStatus (*peer)(GraftWorld* world, GraftActor actor, uint64_t* peer);
    /* Gives the actor and its descendants to a peer, which need not have joined. [command] */
    GraftStatus (*setPeer)(GraftWorld* world, GraftActor actor, uint64_t peer);
    /* The peers that have joined, in rising order. The array lasts until one joins or leaves.
     * [read], and also in a parallel hook. */
    GraftStatus (*peers)(GraftWorld* world, const uint64_t** peers, size_t* count);

    /* Zero if it has none. [read] */
    GraftStatus (*parent)(GraftWorld* world, GraftActor actor, GraftActor* parent);
    /* Counts the living children, and writes as many as there is `room` for. Their order depends
     * only on their handles. */
    GraftStatus (*children)(GraftWorld* world, GraftActor actor, GraftActor* children, size_t room,
                            size_t* count);
} GraftBelongingApi;

#endif
