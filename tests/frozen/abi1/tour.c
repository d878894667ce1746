/* The other half of clerk.c: the World's tables, entry by entry. It runs in a hook. */
#include "clerk.h"

#include <string.h>

static const Count seven = {7};

static int equals(GraftText one, GraftText other) {
    return one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
}

static int32_t countOf(GraftWorld* world, GraftActor actor) {
    const GraftWorldApi* core = world->api;
    void* desk = NULL;
    MUST(core->get(world, actor, ID("c.Desk"), &desk));
    return desk != NULL ? ((const Count*)desk)->count : -1;
}

static GraftStatus notePrevious(GraftWorld* world, void* seen, const GraftObserverEvent* event) {
    (void)world;
    *(Count*)seen = *(const Count*)event->previous;
    return GRAFT_OK;
}

static GraftActor tourActors(GraftWorld* world) {
    const GraftWorldApi* core = world->api;
    const GraftInitialValue value = {sizeof(value), ID("c.Desk"), &seven};
    const GraftSpawn spawn = {.structSize = sizeof(spawn),
                              .archetype = GRAFT_TEXT("c.Clerk"),
                              .name = GRAFT_TEXT("junior"),
                              .values = &value,
                              .valueCount = 1,
                              .valueStride = sizeof(value)};
    GraftActor junior = 0;
    GraftActor found = 0;
    GraftText text = {0};
    GraftStatus code = GRAFT_OK;
    uint32_t state = 0;
    MUST(core->spawn(world, &spawn, &junior));
    EXPECT(core->find(world, spawn.name, &found) == GRAFT_OK && found == junior);
    EXPECT(core->name(world, junior, &text) == GRAFT_OK && equals(text, spawn.name));
    MUST(core->setActive(world, junior, 0));
    EXPECT(core->actorState(world, junior, &state) == GRAFT_OK && state == GRAFT_ACTOR_ALIVE);
    MUST(core->setEnabled(world, junior, value.type, 0));
    MUST(core->componentState(world, junior, value.type, &state));
    EXPECT(state == GRAFT_COMPONENT_PRESENT && countOf(world, junior) == 7);
    EXPECT(core->checkType(world, value.type) == GRAFT_OK);
    EXPECT(core->destroy(world, 0) == GRAFT_ERROR_STALE_HANDLE);
    EXPECT(core->lastError(world, &code, &text) == GRAFT_OK && code == GRAFT_ERROR_STALE_HANDLE);
    return junior;
}

static void tourValues(GraftWorld* world, GraftActor self, GraftActor junior) {
    const GraftWorldApi* core = world->api;
    Count seen = {0};
    const Count debt = {-1};
    const Count hundred = {100};
    const GraftObserver observer = {.structSize = sizeof(observer),
                                    .kind = GRAFT_OBSERVE_CHANGED,
                                    .type = ID("c.Desk"),
                                    .notify = notePrevious,
                                    .userData = &seen};
    GraftSubscription subscription = 0;
    MUST(core->observe(world, &observer, &subscription));
    EXPECT(core->set(world, junior, observer.type, &hundred) == GRAFT_OK && seen.count == 7);
    EXPECT(core->set(world, junior, observer.type, &debt) < GRAFT_OK);
    MUST(core->cancel(world, subscription));
    EXPECT(core->add(world, junior, ID("c.Stamp"), &seven) == GRAFT_QUEUED);
    EXPECT(core->remove(world, self, ID("c.Stamp")) == GRAFT_QUEUED);
    MUST(core->send(world, self, ID("c.Tour"), &hundred, junior));

    const GraftActor actors[] = {junior, 0};
    void* values[2] = {NULL, NULL};
    MUST(core->getMany(world, actors, 2, observer.type, values));
    EXPECT(values[0] != NULL && ((Count*)values[0])->count == 100 && values[1] == NULL);
    MUST(core->resource(world, ID("c.Till"), &values[0]));
    EXPECT(values[0] != NULL && ((Count*)values[0])->count == 1);
}

static void tourCreation(GraftWorld* world, GraftActor self, GraftActor junior) {
    const GraftBuilderApi* builder = TABLE(BUILDER);
    const GraftPoolsApi* pools = TABLE(POOLS);
    const GraftFieldsApi* fields = TABLE(FIELDS);
    const GraftSpawn upstairs = {.structSize = sizeof(upstairs), .layer = GRAFT_TEXT("upstairs")};
    const GraftDatum json = {
        .structSize = sizeof(json), .kind = GRAFT_DATUM_JSON, .text = GRAFT_TEXT("{\"count\":3}")};
    GraftActor made = 0;
    MUST(builder->draft(world, &upstairs, &made));
    MUST(builder->provide(world, made, ID("c.Desk"), &seven));
    MUST(fields->provide(world, made, TEXT("c.Desk"), &json));
    EXPECT(builder->commit(world, &made, 1) == GRAFT_OK && countOf(world, made) == 3);
    EXPECT(builder->clone(world, junior, NULL, &made) == GRAFT_OK && countOf(world, made) == 100);
    EXPECT(builder->cloneComponent(world, self, ID("c.Stamp"), made) == GRAFT_QUEUED);

    const GraftPoolDesc pool = {
        .structSize = sizeof(pool), .archetype = GRAFT_TEXT("c.Clerk"), .size = 2};
    uint32_t size = 0;
    uint32_t idle = 0;
    MUST(pools->create(world, &pool));
    EXPECT(pools->acquire(world, pool.archetype, NULL, &made) == 0 && countOf(world, made) == 5);
    EXPECT(fields->add(world, made, TEXT("c.Stamp"), &json) == GRAFT_QUEUED);
    EXPECT(pools->count(world, pool.archetype, &size, &idle) == 0 && size == 2 && idle == 1);
    MUST(builder->draftFromPool(world, pool.archetype, NULL, &made));
    MUST(builder->discard(world, made));
    MUST(pools->remove(world, pool.archetype));
}

static void tourNames(GraftWorld* world, GraftActor junior) {
    const GraftFieldsApi* fields = TABLE(FIELDS);
    const GraftAssetsApi* assets = TABLE(ASSETS);
    const GraftLayersApi* layers = TABLE(LAYERS);
    const GraftText desk = GRAFT_TEXT("c.Desk");
    const GraftText path = GRAFT_TEXT("count");
    const GraftDatum one = {.structSize = sizeof(one), .kind = GRAFT_DATUM_INTEGER, .integer = 1};
    GraftDatum got = {.structSize = sizeof(got)};
    GraftText text = {0};
    EXPECT(fields->componentAt(world, junior, 0, &text) == GRAFT_OK && equals(text, desk));
    EXPECT(fields->holders(world, desk, &got) == GRAFT_OK && got.kind == GRAFT_DATUM_LIST);
    MUST(fields->write(world, junior, desk, path, &one));
    EXPECT(fields->read(world, junior, desk, path, &got) == GRAFT_OK && got.integer == 1);
    MUST(fields->writeResource(world, TEXT("c.Till"), path, &one));
    EXPECT(fields->readResource(world, TEXT("c.Till"), path, &got) == 0 && got.integer == 1);

    const GraftText file = GRAFT_TEXT("float.json");
    Count decoded = {0};
    uint64_t revision = 0;
    EXPECT(assets->read(world, file, &text) == GRAFT_OK && text.data[0] == '{');
    EXPECT(assets->readText(world, file, &text) == GRAFT_OK && text.data[0] == '{');
    EXPECT(assets->decode(world, file, ID("c.Till"), &decoded) == GRAFT_OK && decoded.count == 50);
    EXPECT(assets->refuse(world, TEXT("unread.json")) == GRAFT_ERROR_ABSENT);
    EXPECT(assets->revision(world, &revision) == GRAFT_OK && revision > 0);

    uint32_t presented = 1;
    MUST(layers->setPresented(world, TEXT("upstairs"), 0));
    EXPECT(layers->isPresented(world, TEXT("upstairs"), &presented) == GRAFT_OK && presented == 0);
    MUST(layers->unload(world, TEXT("upstairs")));
}

static void tourClock(GraftWorld* world, GraftActor junior) {
    const GraftClockApi* clock = TABLE(CLOCK);
    GraftClockState state = {.structSize = sizeof(state)};
    uint64_t bits = 0;
    uint32_t level = 0;
    MUST(clock->setPaused(world, 0));
    MUST(clock->setTimeScale(world, 2));
    MUST(clock->setFixedStep(world, 0.125, 3));
    MUST(clock->setStartPolicy(world, GRAFT_START_AT_ONCE));
    MUST(clock->read(world, &state));
    EXPECT(state.timeScale == 2 && state.fixedStep == 0.125 && state.maxFixedSteps == 3);
    MUST(clock->setLevelOfDetail(world, junior, 2));
    EXPECT(clock->levelOfDetail(world, junior, &level) == GRAFT_OK && level == 2);
    MUST(clock->seed(world, 0));
    EXPECT(clock->random(world, &bits) == GRAFT_OK && bits == UINT64_C(0xe220a8397b1dcdaf));
}

static void tourEvents(GraftWorld* world, GraftActor self) {
    const GraftMessagesApi* messages = TABLE(MESSAGES);
    const GraftProducersApi* producers = TABLE(PRODUCERS);
    const GraftMessage message = {
        .structSize = sizeof(message), .type = ID("c.Tour"), .payload = &seven};
    const int32_t before = countOf(world, self);
    GraftTimer timer = 0;
    EXPECT(messages->sendNow(world, self, &message) == 0 && countOf(world, self) == before + 7);
    MUST(messages->send(world, self, &message));
    MUST(messages->setSubscribed(world, self, message.type, 1));
    MUST(messages->emit(world, &message));
    EXPECT(messages->startTimer(world, self, &message, 1, 0, &timer) == GRAFT_OK && timer != 0);
    MUST(messages->cancelTimer(world, self, timer));

    GraftContact contact = {.structSize = sizeof(contact), .first = {.actor = self}};
    MUST(world->api->find(world, TEXT("steward"), &contact.second.actor));
    MUST(producers->touch(world, &contact));
    MUST(producers->separate(world, &contact));
    MUST(producers->correct(world, self, (GraftVec3){0, 1, 0}));
    MUST(producers->passMarker(world, self, TEXT("bow"), TEXT("low")));
    MUST(producers->deliver(world, GRAFT_QUEUE_ANIMATION));
    MUST(producers->preview(world, 1, message.type, &seven));
    MUST(producers->clear(world, GRAFT_QUEUE_PREVIEWS));
}

static GraftStatus countRows(GraftWorld* world, void* rows, const GraftBatch* batch) {
    (void)world;
    for (uint32_t row = batch->first; row < batch->count; ++row) {
        *(int*)rows += graftRowRuns(batch, row);
    }
    return GRAFT_OK;
}

static void tourTools(GraftWorld* world, GraftActor self) {
    const GraftQueriesApi* queries = TABLE(QUERIES);
    const GraftTerm term = {sizeof(term), GRAFT_NEED_REQUIRED, ID("c.Stamp")};
    int rows = 0;
    const GraftQuery query = {sizeof(query), 1, &term, 1, sizeof(term), countRows, &rows};
    EXPECT(queries->run(world, &query) == GRAFT_OK && rows == 1);

    const GraftServicesApi* services = TABLE(SERVICES);
    const void* table = NULL;
    GraftWorld* provider = NULL;
    MUST(services->find(world, ID("c.Doubler"), 1, sizeof(Doubler), &table, &provider));
    EXPECT(table != NULL && ((const Doubler*)table)->twice(provider, 21) == 42);

    const GraftSlotsApi* slots = TABLE(SLOTS);
    GraftSlotInfo info = {.structSize = sizeof(info)};
    GraftSlot slot = 0;
    MUST(slots->add(world, self, 0, ID("c.Note"), NULL, &slot));
    MUST(slots->set(world, self, slot, ID("c.Note"), &seven));
    EXPECT(slots->next(world, self, 0, &info) == GRAFT_OK && info.id == slot);
    EXPECT(info.data != NULL && ((const Count*)info.data)->count == 7);
    MUST(slots->remove(world, self, slot));

    const GraftSwarmsApi* swarms = TABLE(SWARMS);
    void* dust = NULL;
    size_t count = 1;
    MUST(swarms->clear(world, ID("c.Dust")));
    EXPECT(swarms->add(world, ID("c.Dust"), &seven) == GRAFT_QUEUED);
    EXPECT(swarms->rows(world, ID("c.Dust"), &dust, &count) == GRAFT_OK && count == 0);
    EXPECT(swarms->remove(world, ID("c.Dust"), 0) == GRAFT_ERROR_INVALID_ARGUMENT);
}

void tour(GraftWorld* world, GraftActor self) {
    const GraftActor junior = tourActors(world);
    tourValues(world, self, junior);
    tourCreation(world, self, junior);
    tourNames(world, junior);
    tourClock(world, junior);
    tourEvents(world, self);
    tourTools(world, self);
    world->api->log(world, GRAFT_LOG_INFO, self, TEXT("toured"));
}
