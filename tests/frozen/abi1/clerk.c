/* A plugin in C that calls every entry of ABI 1. This half describes it, and has the hooks. */
#include "clerk.h"

static GraftStatus decode(void* value, GraftStored* entry) {
    const GraftStoredApi* stored = entry->api;
    const GraftStoredPart* part = entry->whole;
    if (stored->kind(entry, part) == GRAFT_STORED_LIST && stored->count(entry, part) == 1) {
        part = stored->at(entry, part, 0, NULL);
    }
    if (!stored->has(entry, part, TEXT("dozens"))) {
        return stored->kind(entry, part) == GRAFT_STORED_OBJECT
                   ? GRAFT_ERROR_UNSUPPORTED
                   : stored->fail(entry, GRAFT_ERROR_BAD_VALUE, TEXT("a desk counts in dozens"));
    }
    GraftDatum dozens = {.structSize = sizeof(dozens), .kind = GRAFT_DATUM_INTEGER};
    const GraftStatus status =
        stored->read(entry, stored->member(entry, part, TEXT("dozens")), &dozens);
    ((Count*)value)->count = 12 * (int32_t)dozens.integer;
    return status;
}

static GraftStatus validate(GraftWorld* world, GraftActor actor, void* value,
                            const GraftEvent* event) {
    (void)actor;
    (void)event;
    const GraftWorldApi* core = world->api;
    return ((Count*)value)->count >= 0 ? GRAFT_OK
                                       : core->fail(world, GRAFT_ERROR_VETOED, TEXT("no debts"));
}

static GraftStatus awake(GraftWorld* world, GraftActor actor, void* value,
                         const GraftAwakeEvent* event) {
    (void)value;
    const GraftWorldApi* core = world->api;
    const GraftFieldsApi* fields = TABLE(FIELDS);
    GraftDatum sign = {.structSize = sizeof(sign)};
    if (event->entry != NULL &&
        fields->readEntry(world, event->entry, TEXT("data.sign"), &sign) == GRAFT_OK) {
        core->log(world, GRAFT_LOG_INFO, actor, sign.text);
    }
    return GRAFT_OK;
}

static GraftStatus update(GraftWorld* world, const GraftBatch* batch) {
    (void)world;
    const Count* till = batch->siblings[0].values;
    for (uint32_t row = batch->first; row < batch->count; ++row) {
        if (graftRowRuns(batch, row)) {
            ((Count*)batch->values)[row].count += till->count;
        }
    }
    return GRAFT_OK;
}

/* A c.Tour of 1 begins the tour, one of -1 suspends the plugin, and any other is counted. */
static GraftStatus onMessage(GraftWorld* world, GraftActor actor, void* value,
                             const GraftMessageEvent* event) {
    const GraftFieldsApi* fields = TABLE(FIELDS);
    const GraftServicesApi* services = TABLE(SERVICES);
    GraftDatum count = {.structSize = sizeof(count)};
    MUST(fields->readContent(world, event->type, event->content, TEXT("count"), &count));
    EXPECT(event->type == ID("c.Tour") && count.integer == ((const Count*)event->payload)->count);
    if (count.integer == 1) {
        tour(world, actor);
    } else if (count.integer == -1) {
        MUST(services->fault(world, TEXT("closed for lunch")));
    } else {
        ((Count*)value)->count += (int32_t)count.integer;
    }
    return GRAFT_OK;
}

static GraftStatus settle(GraftWorld* world, void* rows, size_t count, const GraftTick* tick) {
    EXPECT(tick->dt > 0 && tick->frame > 0);
    for (size_t row = 0; row < count; ++row) {
        ++((Count*)rows)[row].count;
    }
    return GRAFT_OK;
}

static GraftStatus openTill(GraftWorld* world, void* userData, void* state, const GraftTick* tick) {
    (void)world;
    (void)userData;
    (void)tick;
    ((Count*)state)->count = 1;
    return GRAFT_OK;
}

static GraftStatus onLoad(GraftWorld* world, void* userData) {
    (void)userData;
    return world->api->log(world, GRAFT_LOG_INFO, 0, TEXT("the clerk is in"));
}

static int32_t twice(GraftWorld* provider, int32_t number) {
    (void)provider;
    return 2 * number;
}

static GraftTypeRef addCount(GraftRegistrar* host, GraftText name) {
    const GraftRegistrarApi* registrar = host->api;
    const GraftField field = {
        .structSize = sizeof(field), .type = GRAFT_TYPE_INT32, .name = GRAFT_TEXT("count")};
    const GraftTypeDesc desc = {.structSize = sizeof(desc),
                                .name = name,
                                .size = sizeof(Count),
                                .alignment = _Alignof(Count),
                                .fields = &field,
                                .fieldCount = 1,
                                .fieldStride = sizeof(field),
                                .decode = decode};
    GraftTypeRef type = 0;
    registrar->addType(host, &desc, &type);
    return type;
}

static void describeTypes(GraftRegistrar* host, GraftTypeRef desk, GraftTypeRef till) {
    const GraftRegistrarApi* registrar = host->api;
    const GraftSibling sibling = {sizeof(sibling), till, GRAFT_NEED_RESOURCE};
    const GraftTickHook tick = {sizeof(tick), update, &sibling, 1, sizeof(sibling)};
    const GraftComponentDesc hooks = {.structSize = sizeof(hooks),
                                      .type = desk,
                                      .awake = awake,
                                      .update = &tick,
                                      .onMessage = onMessage,
                                      .validate = validate};
    const GraftComponentDesc stamp = {.structSize = sizeof(stamp),
                                      .type = addCount(host, TEXT("c.Stamp"))};
    const GraftComponentDesc note = {.structSize = sizeof(note),
                                     .type = addCount(host, TEXT("c.Note"))};
    const GraftSwarmDesc dust = {sizeof(dust), addCount(host, TEXT("c.Dust")), settle};
    const GraftTraits traits = {.structSize = sizeof(traits), .cadence = 2};
    registrar->addResource(host, till);
    registrar->addComponent(host, &hooks);
    registrar->addComponent(host, &stamp);
    registrar->addScript(host, &note);
    registrar->addSwarm(host, &dust);
    registrar->addMessage(host, addCount(host, TEXT("c.Tour")));
    registrar->useType(host, till);
    registrar->setTraits(host, desk, &traits);
    registrar->addRequirement(host, stamp.type, desk);
    registrar->addFormerName(host, desk, TEXT("count"), TEXT("tally"));
    registrar->markTunable(host, desk, TEXT("count"));
}

static GraftStatus describe(GraftRegistrar* host, void* userData) {
    (void)userData;
    const GraftRegistrarApi* registrar = host->api;
    const GraftDependency core = {sizeof(core), 1, GRAFT_TEXT("core"), GRAFT_TEXT("1.0")};
    registrar->addDependency(host, &core);
    const GraftTypeRef desk = addCount(host, TEXT("c.Desk"));
    const GraftTypeRef till = addCount(host, TEXT("c.Till"));
    describeTypes(host, desk, till);

    const Count standard = {5};
    const GraftArchetypeComponent member = {sizeof(member), desk, &standard};
    const GraftArchetypeDesc clerk = {sizeof(clerk), GRAFT_TEXT("c.Clerk"), &member, 1,
                                      sizeof(member)};
    registrar->addArchetype(host, &clerk);
    registrar->addFormerArchetypeName(host, clerk.name, TEXT("c.Scribe"));
    registrar->setArchetypeGroup(host, clerk.name, GRAFT_PHASE_POST_UPDATE);

    const GraftSystemDesc system = {.structSize = sizeof(system),
                                    .name = GRAFT_TEXT("c.open"),
                                    .phase = GRAFT_PHASE_FRAME_START,
                                    .state = till,
                                    .run = openTill};
    const Doubler doubler = {twice};
    const GraftServiceDesc service = {sizeof(service), 1, GRAFT_TEXT("c.Doubler"), &doubler,
                                      sizeof(doubler), 0};
    const GraftWorldCallback callback = {.structSize = sizeof(callback), .run = onLoad};
    registrar->addSystem(host, &system);
    registrar->orderSystems(host, TEXT("core.input"), system.name);
    registrar->addService(host, &service);
#ifdef CLERK_RESIGNS
    registrar->stayMapped(host);
    registrar->markInexact(host);
    registrar->noteStack();
    registrar->noteException(TEXT("a thought"));
    registrar->fail(host, GRAFT_ERROR_UNSUPPORTED, TEXT("the clerk resigns"));
#endif
    return registrar->addCallback(host, &callback);
}

GRAFT_PLUGIN_ENTRY {
    static const GraftPlugin plugin = {sizeof(plugin),    GRAFT_ABI_VERSION, GRAFT_TEXT("clerk"),
                                       GRAFT_TEXT("1.0"), describe,          NULL};
    return &plugin;
}
