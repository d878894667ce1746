// The C tables, called with what the C++ SDK would never pass.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

class WorldApi : public TracerStage {
protected:
    GraftWorld* context() const { return world().viewOf("tracer").context(); }
    const GraftWorldApi& api() const { return *context()->api; }
};

TEST_F(WorldApi, RefusesNullArgumentsByNameAndChangesNothing) {
    const GraftActor x = given("t.Single", "x");
    const std::uint64_t hash = world().hash();
    const GraftId type = idOf("t.A");
    GraftWorld* const w = context();
    for (const GraftStatus status :
         {api().destroy(nullptr, x), api().extension(w, idOf(GRAFT_LAYERS_EXTENSION), 1, nullptr),
          api().lastError(w, nullptr, nullptr), api().spawn(w, nullptr, nullptr),
          api().find(w, GRAFT_TEXT("x"), nullptr), api().name(w, x, nullptr),
          api().actorState(w, x, nullptr), api().componentState(w, x, type, nullptr),
          api().get(w, x, type, nullptr), api().set(w, x, type, nullptr),
          api().observe(w, nullptr, nullptr), api().send(w, x, idOf("t.Ping"), nullptr, 0)}) {
        EXPECT_EQ(status, GRAFT_ERROR_INVALID_ARGUMENT);
    }
    EXPECT_EQ(World(w).lastError(), "the argument payload is null");
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(WorldApi, ExtensionsRefuseNullArgumentsTooAndChangeNothing) {
    const GraftActor x = given("t.Single", "x");
    const std::uint64_t hash = world().hash();
    const GraftText text = GRAFT_TEXT("t.A");
    const GraftId type = idOf("t.A");
    GraftWorld* const w = context();
    using detail::call;
    for (const Result& result :
         {call<&GraftWorldApi::resource>(w, type, nullptr),
          call<&GraftBuilderApi::draft>(w, nullptr, nullptr),
          call<&GraftBuilderApi::commit>(w, nullptr, 1U),
          call<&GraftPoolsApi::create>(w, nullptr),
          call<&GraftPoolsApi::count>(w, text, nullptr, nullptr),
          call<&GraftClockApi::read>(w, nullptr),
          call<&GraftClockApi::levelOfDetail>(w, x, nullptr),
          call<&GraftClockApi::random>(w, nullptr),
          call<&GraftLayersApi::isPresented>(w, text, nullptr),
          call<&GraftMessagesApi::send>(w, x, nullptr),
          call<&GraftMessagesApi::sendNow>(w, x, nullptr),
          call<&GraftMessagesApi::emit>(w, nullptr),
          call<&GraftMessagesApi::startTimer>(w, x, nullptr, 0.0, 0.0, nullptr),
          call<&GraftProducersApi::touch>(w, nullptr),
          call<&GraftProducersApi::separate>(w, nullptr),
          call<&GraftProducersApi::deliver>(w, 4U),
          call<&GraftProducersApi::clear>(w, 4U),
          call<&GraftQueriesApi::run>(w, nullptr),
          call<&GraftServicesApi::find>(w, type, 1U, 0U, nullptr, nullptr),
          call<&GraftSwarmsApi::add>(w, type, nullptr),
          call<&GraftSwarmsApi::rows>(w, type, nullptr, nullptr),
          call<&GraftSlotsApi::set>(w, x, 1U, type, nullptr),
          call<&GraftSlotsApi::next>(w, x, 0U, nullptr),
          call<&GraftFieldsApi::componentAt>(w, x, 0U, nullptr),
          call<&GraftFieldsApi::read>(w, x, text, text, nullptr),
          call<&GraftFieldsApi::write>(w, x, text, text, nullptr),
          call<&GraftFieldsApi::readEntry>(w, nullptr, text, nullptr)}) {
        EXPECT_EQ(result.status(), GRAFT_ERROR_INVALID_ARGUMENT);
    }
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(WorldApi, FillsNoMoreOfAStructThanItsCallerKnows) {
    step();
    GraftClockState state{};
    state.structSize = offsetof(GraftClockState, time);
    must(detail::call<&GraftClockApi::read>(context(), &state));
    EXPECT_EQ(state.frame, 1U);
    EXPECT_EQ(state.time, 0);
    EXPECT_EQ(state.structSize, offsetof(GraftClockState, time));
}

TEST_F(WorldApi, RefusesAStructThatForgetsItsSize) {
    const std::string refusal =
        "invalid_argument: an argument's structSize is 0; set it to the struct's sizeof";
    const GraftSpawn request{};
    GraftActor made = 0;
    EXPECT_EQ(outcome(detail::call<&GraftWorldApi::spawn>(context(), &request, &made)), refusal);
    EXPECT_EQ(world().count(), 0U);
    GraftClockState state{};
    EXPECT_EQ(outcome(detail::call<&GraftClockApi::read>(context(), &state)), refusal);
}

TEST_F(WorldApi, RefusesTooManyInitialValuesAndNamesTheLimit) {
    const tracer::A value;
    const std::vector<GraftInitialValue> values(4097, detail::initialValue(value));
    GraftSpawn request{};
    request.structSize = sizeof(request);
    request.values = values.data();
    request.valueCount = static_cast<std::uint32_t>(values.size());
    GraftActor made = 0;
    EXPECT_EQ(outcome(detail::call<&GraftWorldApi::spawn>(context(), &request, &made)),
              "over_limit: there may be at most 4096 initial values, not 4097");
}

TEST_F(WorldApi, RefusesHandlesThatItNeverGaveOut) {
    const GraftActor gone = spawn("t.Single");
    must(world().destroy(gone));
    const GraftActor nextGeneration = gone + (GraftActor{1} << 32U);
    for (const GraftActor forged :
         {GraftActor{0}, gone, nextGeneration, gone + 12345, ~GraftActor{0}}) {
        void* value = &value;
        EXPECT_EQ(api().get(context(), forged, idOf("t.A"), &value), GRAFT_ERROR_STALE_HANDLE);
        EXPECT_EQ(value, nullptr);
        EXPECT_EQ(api().add(context(), forged, idOf("t.C"), nullptr), GRAFT_ERROR_STALE_HANDLE);
        EXPECT_EQ(api().setActive(context(), forged, 0), GRAFT_ERROR_STALE_HANDLE);
    }
}

TEST_F(WorldApi, RefusesWhatItDoesNotOffer) {
    const void* table = nullptr;
    EXPECT_EQ(api().extension(context(), idOf("graft.teleport"), 1, &table),
              GRAFT_ERROR_UNSUPPORTED);
    EXPECT_EQ(api().extension(context(), idOf(GRAFT_LAYERS_EXTENSION), 2, &table),
              GRAFT_ERROR_UNSUPPORTED);
    EXPECT_EQ(table, nullptr);
    EXPECT_EQ(api().remove(context(), spawn(""), idOf("t.Nothing")), GRAFT_ERROR_UNKNOWN_TYPE);
}

TEST(Ids, AreFnv1aInCAndInCpp) {
    EXPECT_EQ(graftId(GRAFT_TEXT("foobar")), 0x85944171f73967e8U);
    EXPECT_EQ(graftId(GRAFT_TEXT("spiel.Größe")), idOf("spiel.Größe"));
}

}  // namespace
}  // namespace graft::test
