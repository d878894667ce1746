/* battery.cpp in C11, on the ABI alone:
 *
 *     cc -std=c11 -shared -fPIC -I SDK/include battery.c -o battery.so
 *
 * Values follow their names, so the fields may be in another order, and the string of its own kind.
 */
#include <graft/abi/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(literal) ((GraftText)GRAFT_TEXT(literal))

typedef struct String {
    char* bytes;
    size_t size;
} String;

typedef struct Recharge {
    float amount;
} Recharge;

typedef struct Battery {
    String label;
    int32_t recharges;
    float charge;
} Battery;

/* How the host reaches a String. */

static size_t countString(const void* string) {
    return ((const String*)string)->size;
}

static GraftStatus resetString(void* string, size_t size) {
    char* bytes = calloc(size + 1, 1);
    if (bytes == NULL) {
        return GRAFT_ERROR_OUT_OF_MEMORY;
    }
    free(((String*)string)->bytes);
    *(String*)string = (String){bytes, size};
    return GRAFT_OK;
}

static void* byteOfString(void* string, size_t index) {
    return ((String*)string)->bytes + index;
}

/* How it makes, copies and ends a Battery. */

static GraftStatus construct(void* target) {
    *(Battery*)target = (Battery){.charge = 100};
    return GRAFT_OK;
}

static GraftStatus copy(void* target, const void* source) {
    const Battery* from = source;
    Battery made = {.recharges = from->recharges, .charge = from->charge};
    const GraftStatus status = resetString(&made.label, from->label.size);
    for (size_t i = 0; i < made.label.size; ++i) {
        made.label.bytes[i] = from->label.bytes[i];
    }
    *(Battery*)target = made;
    return status;
}

static GraftStatus move(void* target, void* source) {
    *(Battery*)target = *(Battery*)source;
    return construct(source);
}

static void destroy(void* target) {
    free(((Battery*)target)->label.bytes);
}

static GraftStatus assign(void* target, const void* source) {
    Battery made;
    const GraftStatus status = copy(&made, source);
    if (status == GRAFT_OK) {
        destroy(target);
        *(Battery*)target = made;
    }
    return status;
}

/* The hooks. */

static GraftStatus update(GraftWorld* world, const GraftBatch* batch) {
    (void)world;
    Battery* batteries = batch->values;
    for (uint32_t row = batch->first; row < batch->count; ++row) {
        if (graftRowRuns(batch, row)) {
            batteries[row].charge -= batch->dts != NULL ? batch->dts[row] : batch->tick->dt;
        }
    }
    return GRAFT_OK;
}

static GraftStatus onMessage(GraftWorld* world, GraftActor actor, void* value,
                             const GraftMessageEvent* event) {
    (void)world;
    (void)actor;
    if (event->type == graftId(TEXT("battery.Recharge"))) {
        Battery* battery = value;
        battery->charge += ((const Recharge*)event->payload)->amount;
        ++battery->recharges;
    }
    return GRAFT_OK;
}

static GraftStatus onReloaded(GraftWorld* world, GraftActor actor, void* value,
                              const GraftEvent* event) {
    (void)event;
    const String* label = &((const Battery*)value)->label;
    char line[256];
    /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): most C libraries lack snprintf_s */
    (void)snprintf(line, sizeof(line), "C has %s", label->size != 0 ? label->bytes : "");
    return world->api->log(world, GRAFT_LOG_INFO, actor, (GraftText){line, strlen(line)});
}

/* The description. The first call that fails refuses the plugin, so none needs a check. */

static GraftTypeRef addType(GraftRegistrar* registrar, GraftTypeDesc desc) {
    GraftTypeRef type = 0;
    desc.structSize = sizeof(desc);
    desc.fieldStride = sizeof(GraftField);
    registrar->api->addType(registrar, &desc, &type);
    return type;
}

static GraftTypeRef addBattery(GraftRegistrar* registrar) {
    const GraftContainerOps access = {.structSize = sizeof(access),
                                      .count = countString,
                                      .reset = resetString,
                                      .element = byteOfString};
    const GraftTypeRef string =
        addType(registrar, (GraftTypeDesc){.kind = GRAFT_KIND_STRING,
                                           .size = sizeof(String),
                                           .alignment = _Alignof(String),
                                           .toolchain = graftId(TEXT("battery.c String")),
                                           .container = &access});
    const GraftField fields[] = {
        {sizeof(GraftField), string, GRAFT_TEXT("label"), offsetof(Battery, label)},
        {sizeof(GraftField), GRAFT_TYPE_INT32, GRAFT_TEXT("recharges"),
         offsetof(Battery, recharges)},
        {sizeof(GraftField), GRAFT_TYPE_FLOAT, GRAFT_TEXT("charge"), offsetof(Battery, charge)}};
    const GraftValueOps ops = {sizeof(ops), construct, copy, move, assign, destroy};
    return addType(registrar, (GraftTypeDesc){.name = GRAFT_TEXT("battery.Battery"),
                                              .size = sizeof(Battery),
                                              .alignment = _Alignof(Battery),
                                              .ops = &ops,
                                              .fields = fields,
                                              .fieldCount = 3});
}

static GraftStatus describe(GraftRegistrar* registrar, void* userData) {
    (void)userData;
    const GraftField amount = {sizeof(amount), GRAFT_TYPE_FLOAT, GRAFT_TEXT("amount"), 0};
    const GraftTypeRef recharge =
        addType(registrar, (GraftTypeDesc){.name = GRAFT_TEXT("battery.Recharge"),
                                           .size = sizeof(Recharge),
                                           .alignment = _Alignof(Recharge),
                                           .fields = &amount,
                                           .fieldCount = 1});
    registrar->api->addMessage(registrar, recharge);

    const GraftTickHook tick = {.structSize = sizeof(tick), .run = update};
    const GraftComponentDesc battery = {.structSize = sizeof(battery),
                                        .type = addBattery(registrar),
                                        .update = &tick,
                                        .onMessage = onMessage,
                                        .onReloaded = onReloaded};
    registrar->api->addComponent(registrar, &battery);

    const GraftArchetypeComponent member = {.structSize = sizeof(member), .type = battery.type};
    const GraftArchetypeDesc torch = {sizeof(torch), GRAFT_TEXT("battery.Torch"), &member, 1,
                                      sizeof(member)};
    return registrar->api->addArchetype(registrar, &torch);
}

GRAFT_PLUGIN_ENTRY {
    static const GraftPlugin plugin = {.structSize = sizeof(plugin),
                                       .abiVersion = GRAFT_ABI_VERSION,
                                       .name = GRAFT_TEXT("battery"),
                                       .version = GRAFT_TEXT("1.0"),
                                       .describe = describe};
    return &plugin;
}
