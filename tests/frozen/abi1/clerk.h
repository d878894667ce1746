/* What the two halves of the plugin share. */
#ifndef CLERK_H
#define CLERK_H

#include <graft/abi/plugin.h>

#define TEXT(literal) ((GraftText)GRAFT_TEXT(literal))
#define ID(literal) graftId(TEXT(literal))

/* Each logs what does not hold. */
#define EXPECT(condition) expect(world, (condition), TEXT(#condition))
#define MUST(call) expect(world, (call) >= GRAFT_OK, TEXT(#call))
#define TABLE(NAME) tableOf(world, ID(GRAFT_##NAME##_EXTENSION), GRAFT_##NAME##_VERSION)

/* The layout of every struct of the plugin: c.Desk, c.Stamp, c.Tour, c.Till, c.Note and c.Dust. */
typedef struct Count {
    int32_t count;
} Count;

typedef struct Doubler {
    int32_t (*twice)(GraftWorld* provider, int32_t number);
} Doubler;

static inline void expect(GraftWorld* world, int holds, GraftText what) {
    if (!holds) {
        world->api->log(world, GRAFT_LOG_ERROR, 0, what);
    }
}

static inline const void* tableOf(GraftWorld* world, GraftId name, uint32_t version) {
    const GraftWorldApi* core = world->api;
    const void* table = NULL;
    MUST(core->extension(world, name, version, &table));
    return table;
}

/* Calls the World's tables, on behalf of an actor that has a c.Desk. */
void tour(GraftWorld* world, GraftActor self);

#endif
