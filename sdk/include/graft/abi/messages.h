/* The messages extension: all ways to send beyond the core table's `send`.
 *
 * Subscriptions and timers are plain data of their actor: they survive reloads, and end with it. */
#ifndef GRAFT_ABI_MESSAGES_H
#define GRAFT_ABI_MESSAGES_H

#include "base.h"
#include "datum.h"
#include "status.h"

/* Qt has a macro of this name. */
#pragma push_macro("emit")
#undef emit

#define GRAFT_MESSAGES_EXTENSION "graft.messages"
#define GRAFT_MESSAGES_VERSION 1U

/* A message on its way out. */
typedef struct GraftMessage {
    uint32_t structSize;
    GraftId type;
    /* It is copied if it has to wait. */
    const void* payload;
    /* These two may be zero. */
    GraftActor sender;
    uint64_t peer;
    /* In place of a payload: fields to write over the defaults of any loaded message type. Not for
     * parallel hooks. */
    const GraftDatum* fields;
} GraftMessage;

/* Names a timer within its World. Zero is null, and no number is used twice. It may be stored. */
typedef uint64_t GraftTimer;

typedef struct GraftMessagesApi {
    uint32_t structSize;
    /* Queues it for a live actor. [command] */
    GraftStatus (*send)(GraftWorld* world, GraftActor target, const GraftMessage* message);
    /* Delivers it before it returns, but to a listener whose plugin is suspended or unloaded only
     * once that is back. GRAFT_ERROR_NOT_LIVE also if the actor has not started. */
    GraftStatus (*sendNow)(GraftWorld* world, GraftActor target, const GraftMessage* message);
    /* Queues it for the actors that subscribe when its turn comes, in the order in which they
     * subscribed. [command] */
    GraftStatus (*emit)(GraftWorld* world, const GraftMessage* message);
    /* Setting it to what it is already does nothing. */
    GraftStatus (*setSubscribed)(GraftWorld* world, GraftActor actor, GraftId type,
                                 uint32_t subscribed);
    /* Delivers it after `delay` seconds of World time, and then every `interval` unless that is
     * zero. If the actor is not live when it is due, it waits until it is. `timer` may be null. */
    GraftStatus (*startTimer)(GraftWorld* world, GraftActor actor, const GraftMessage* message,
                              double delay, double interval, GraftTimer* timer);
    /* Succeeds and does nothing if the actor has no such timer any more. */
    GraftStatus (*cancelTimer)(GraftWorld* world, GraftActor actor, GraftTimer timer);
} GraftMessagesApi;

#pragma pop_macro("emit")

#endif
