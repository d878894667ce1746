/* A plugin that needs only the first members of the structs. Each that it hands over is followed by
 * bytes that would mislead or crash a host which read beyond `structSize`. */
#include <graft/abi/plugin.h>

#define FENCE UINT64_C(0xa5a5a5a5a5a5a5a5)
#define FENCE4 FENCE, FENCE, FENCE, FENCE
#define FENCED(Struct, name, ...)                          \
    struct {                                               \
        Struct value;                                      \
        uint64_t fence[28];                                \
    } name = {{.structSize = sizeof(Struct), __VA_ARGS__}, \
              {FENCE4, FENCE4, FENCE4, FENCE4, FENCE4, FENCE4, FENCE4}}

static GraftStatus update(GraftWorld* world, const GraftBatch* batch) {
    const GraftText name = GRAFT_TEXT(GRAFT_CLOCK_EXTENSION);
    const void* table = NULL;
    FENCED(GraftClockState, clock, .frame = 0);
    world->api->extension(world, graftId(name), 1, &table);
    ((const GraftClockApi*)table)->read(world, &clock.value);
    for (uint32_t row = batch->first; row < batch->count; ++row) {
        if (graftRowRuns(batch, row) && clock.fence[0] == FENCE) {
            ((float*)batch->values)[row] += (float)clock.value.frame * batch->tick->dt;
        }
    }
    return GRAFT_OK;
}

static GraftStatus populate(GraftWorld* world, void* userData) {
    FENCED(GraftSpawn, spawn, .archetype = GRAFT_TEXT("m.Snail"), .name = GRAFT_TEXT("snail"));
    return userData == NULL ? world->api->spawn(world, &spawn.value, NULL) : GRAFT_OK;
}

static GraftStatus describe(GraftRegistrar* registrar, void* userData) {
    FENCED(GraftField, field, .type = GRAFT_TYPE_FLOAT, .name = GRAFT_TEXT("way"));
    FENCED(GraftTypeDesc, type, .name = GRAFT_TEXT("m.Trail"), .size = sizeof(float),
           .alignment = sizeof(float), .fields = &field.value, .fieldCount = 1);
    FENCED(GraftTickHook, tick, .run = update);
    FENCED(GraftComponentDesc, trail, .update = &tick.value);
    registrar->api->addType(registrar, &type.value, &trail.value.type);
    registrar->api->addComponent(registrar, &trail.value);
    FENCED(GraftArchetypeComponent, member, .type = trail.value.type);
    FENCED(GraftArchetypeDesc, snail, .name = GRAFT_TEXT("m.Snail"), .components = &member.value,
           .componentCount = 1);
    registrar->api->addArchetype(registrar, &snail.value);
    FENCED(GraftWorldCallback, first, .moment = GRAFT_ON_FIRST_LOAD, .run = populate);
    return userData == NULL ? registrar->api->addCallback(registrar, &first.value) : GRAFT_OK;
}

GRAFT_PLUGIN_ENTRY {
    static const FENCED(GraftPlugin, plugin, .abiVersion = GRAFT_ABI_VERSION,
                        .name = GRAFT_TEXT("modest"), .version = GRAFT_TEXT("1.0"),
                        .describe = describe);
    return &plugin.value;
}
