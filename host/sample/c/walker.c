/* Gameplay for the engines in C and in Python. Change `pace` and rebuild while one of them runs. */
#include <graft/abi/plugin.h>

static const float pace = 2;

typedef struct Legs {
    float distance;
} Legs;

static GraftStatus update(GraftWorld* world, const GraftBatch* batch) {
    (void)world;
    Legs* legs = batch->values;
    for (uint32_t row = batch->first; row < batch->count; ++row) {
        if (graftRowRuns(batch, row)) {
            legs[row].distance += pace * (batch->dts != NULL ? batch->dts[row] : batch->tick->dt);
        }
    }
    return GRAFT_OK;
}

static GraftStatus describe(GraftRegistrar* registrar, void* userData) {
    (void)userData;
    const GraftField distance = {sizeof(distance), GRAFT_TYPE_FLOAT, GRAFT_TEXT("distance"), 0};
    const GraftTypeDesc type = {.structSize = sizeof(type),
                                .name = GRAFT_TEXT("walker.Legs"),
                                .size = sizeof(Legs),
                                .alignment = _Alignof(Legs),
                                .fields = &distance,
                                .fieldCount = 1,
                                .fieldStride = sizeof(distance)};
    const GraftTickHook tick = {.structSize = sizeof(tick), .run = update};
    GraftComponentDesc legs = {.structSize = sizeof(legs), .update = &tick};
    registrar->api->addType(registrar, &type, &legs.type);
    registrar->api->addComponent(registrar, &legs);

    const GraftArchetypeComponent member = {.structSize = sizeof(member), .type = legs.type};
    const GraftArchetypeDesc walker = {sizeof(walker), GRAFT_TEXT("walker.Walker"), &member, 1,
                                       sizeof(member)};
    return registrar->api->addArchetype(registrar, &walker);
}

GRAFT_PLUGIN_ENTRY {
    static const GraftPlugin plugin = {.structSize = sizeof(plugin),
                                       .abiVersion = GRAFT_ABI_VERSION,
                                       .name = GRAFT_TEXT("walker"),
                                       .version = GRAFT_TEXT("1.0"),
                                       .describe = describe};
    return &plugin;
}
