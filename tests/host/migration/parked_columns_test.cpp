// A parked value stays with its actor, whatever happens to the rows meanwhile.
#include "support/shape_stage.hpp"

#include <graft/graft.hpp>
#include <graft/host/survey.hpp>

#include <map>

namespace graft::test {
namespace {

struct ParkedKind {
    Shape shape;
    /// The field's value as JSON, with `#` in place of a number.
    std::string_view pattern;
};

void PrintTo(const ParkedKind& kind, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << kind.shape.kind;
}

class ParkedRows : public ShapeStage {
protected:
    void beginWith(std::vector<Shape> fields) {
        installShapes({withId(std::move(fields))}, directory());
        load({});
    }
    std::string changeTo(std::vector<Shape> fields) {
        return changesOf({withId(std::move(fields))});
    }
    static Shape withId(std::vector<Shape> fields) {
        fields.push_back(field("id"));
        return dataOf(std::move(fields));
    }

    GraftActor thingWith(std::string_view json) {
        const GraftActor made = spawn("s.Thing");
        set(made, "s.Data", "", json);
        return made;
    }

    void reopen(host::SaveFormat format) {
        const std::string before = must(world().saveBytes(host::SaveFormat::json));
        must(world().openBytes(must(world().saveBytes(format)), "save"));
        ASSERT_EQ(must(world().saveBytes(host::SaveFormat::json)), before);
    }

    Trace parkedOn(GraftActor actor) const {
        Trace found;
        for (const auto& [type, name, value] : host::Survey(world()).parkedOn(actor)) {
            found.push_back(name + " " + host::toJson(value));
        }
        return found;
    }

    Actor cloneOf(GraftActor original) const {
        return world().view().clone(Actor(world().view().context(), original));
    }
};

class ParkedRowsOfAKind : public ParkedRows, public testing::WithParamInterface<ParkedKind> {
protected:
    ParkedRowsOfAKind() {
        beginWith({x()});
        blank_ = get(spawn("s.Thing"), "s.Data", "x");
        for (int number = 0; number < 1500; ++number) {
            std::string json(GetParam().pattern);
            json.replace(json.find('#'), 1, std::to_string(number));
            expected_[thingWith(R"({"x": )" + json + "}")] = json;
        }
    }

    static Shape x() { return field("x", GetParam().shape); }

    void destroyEvery(int period) {
        int turn = 0;
        std::erase_if(expected_, [&](const auto& each) {
            return ++turn % period == 0 && world().destroy(each.first);
        });
    }

    /// New actors and clones take the rows that are free, and then new rows.
    void spawnAndClone() {
        int turn = 0;
        for (const auto& [original, json] : std::map(expected_)) {
            if (++turn % 3 == 0) {
                expected_[cloneOf(original).handle()] = json;
                expected_[spawn("s.Thing")] = blank_;
            }
        }
    }

    void compact() {
        int turn = 0;
        for (const auto& [actor, json] : expected_) {
            must(world().setActive(actor, ++turn % 2 == 0));
        }
        step(40);
    }

    void expectAllToReturn() {
        changeTo({x()});
        for (const auto& [actor, json] : expected_) {
            ASSERT_EQ(get(actor, "s.Data", "x"), json) << host::formatHandle(actor);
        }
        EXPECT_EQ(parked(), Trace{});
    }

private:
    std::map<GraftActor, std::string> expected_;
    std::string blank_;
};

TEST_P(ParkedRowsOfAKind, FollowTheirActorsThroughChurnAndLaterChanges) {
    destroyEvery(7);
    changeTo({});
    destroyEvery(3);
    changeTo({field("later", {"double"})});
    spawnAndClone();
    compact();
    changeTo({field("later", {"double"}), field("words", {"string"})});
    destroyEvery(5);
    EXPECT_EQ(outcome(world().purge("s.Data", "later")),
              "absent: nothing is parked of s.Data.later");
    changeTo({});
    must(world().purge("s.Data", "later"));
    must(world().purge("s.Data", "words"));
    expectAllToReturn();
}

TEST_P(ParkedRowsOfAKind, ComeBackFromSavesAndCheckpoints) {
    changeTo({});
    destroyEvery(3);
    reopen(host::SaveFormat::json);
    spawnAndClone();
    reopen(host::SaveFormat::snapshot);
    must(world().keepHistory({.frames = 10, .interval = 2}));
    step(2);
    must(world().purge("s.Data", "x"));
    step();
    must(world().rewind(2));
    expectAllToReturn();
}

TEST_P(ParkedRowsOfAKind, OutliveAReloadThatIsRefused) {
    const Shape other = structOf("s.Other", {field("n")});
    must(become({withId({}), other}));
    set(spawn("s.Thing"), "s.Other", "n", "300");
    for (const std::vector<Shape>& fields : {std::vector{x()}, std::vector{field("later")}}) {
        const host::Report report =
            become({withId(fields), structOf("s.Other", {field("n", {"int8"})})});
        EXPECT_EQ(report.outcome, host::Report::Outcome::refused);
    }
    must(become({withId({})}));
    must(world().purge("s.Other"));
    expectAllToReturn();
}

Shape parkedPair() {
    return {.kind = "struct",
            .name = "s.Pair",
            .parts = {{.kind = "int8", .field = "a"}, {.kind = "int64", .field = "b"}}};
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, ParkedRowsOfAKind,
    testing::Values(ParkedKind{{"int16"}, "#"}, ParkedKind{{"double"}, "#.5"},
                    ParkedKind{parkedPair(), R"({"a":-1,"b":#})"},
                    ParkedKind{{.kind = "array", .number = 2, .parts = {{"int32"}}}, "[7,#]"},
                    ParkedKind{{"string"}, R"("a text that needs the heap: #")"}));

TEST_F(ParkedRows, OfAQueuedAddOrSetReachItsActor) {
    beginWith({field("x")});
    const GraftActor model = thingWith(R"({"x": 500})");
    const GraftActor added = spawn("");
    const GraftActor written = spawn("");
    GraftWorld* const view = viewOf(runtime().plugins().front().name).context();
    const Subscription adding = world().view().onCreated([&](Actor /*other*/) {
        const void* value = nullptr;
        must(detail::call<&GraftWorldApi::read>(view, model, idOf("s.Data"), &value));
        must(detail::call<&GraftWorldApi::add>(view, added, idOf("s.Data"), value));
        must(detail::call<&GraftWorldApi::set>(view, written, idOf("s.Data"), value));
    });
    spawn("");
    adding.cancel();
    changeTo({});
    ASSERT_EQ(parkedOn(added), Trace{});
    step();
    changeTo({field("x")});
    EXPECT_EQ(get(added, "s.Data", "x"), "500");
    EXPECT_EQ(get(written, "s.Data", "x"), "500");
}

TEST_F(ParkedRows, ThatReturnInBulkAreCountedAndMayWiden) {
    beginWith({field("x", {"int8"})});
    const GraftActor old = thingWith(R"({"x": -5})");
    thingWith(R"({"x": 6})");
    changeTo({});
    const GraftActor young = spawn("s.Thing");
    EXPECT_EQ(changeTo({field("x", {.kind = "int64", .number = 9})}),
              "s.Data migrated (x returned in 2 values)");
    EXPECT_EQ(get(old, "s.Data", "x"), "-5");
    EXPECT_EQ(get(young, "s.Data", "x"), "9");
}

TEST_F(ParkedRows, OfAStructReturnByNameWhateverItsOrder) {
    Shape pair = parkedPair();
    beginWith({field("x", pair)});
    const GraftActor thing = thingWith(R"({"x": {"a": 1, "b": 2}})");
    changeTo({});
    std::swap(pair.parts[0], pair.parts[1]);
    changeTo({field("x", pair)});
    EXPECT_EQ(get(thing, "s.Data", "x"), R"({"b":2,"a":1})");
}

TEST_F(ParkedRows, ThatHoldAnOldTunableDefaultTakeTheNewOne) {
    beginWith({field("x", {.kind = "int32", .number = 1, .tunable = true})});
    const GraftActor untouched = spawn("s.Thing");
    const GraftActor tuned = thingWith(R"({"x": 5})");
    changeTo({});
    changeTo({field("x", {.kind = "int32", .number = 2, .tunable = true})});
    EXPECT_EQ(get(untouched, "s.Data", "x"), "2");
    EXPECT_EQ(get(tuned, "s.Data", "x"), "5");
}

TEST_F(ParkedRows, KeepTheirOrderInEachRowSoThatTheNewestReturns) {
    beginWith({field("x")});
    const GraftActor early = thingWith(R"({"x": 300})");
    changeTo({});
    changeTo({field("x", {"int8"})});
    const GraftActor late = thingWith(R"({"x": 2})");
    set(early, "s.Data", "x", "1");
    changeTo({});
    // The save now meets the newer origin first.
    const GraftActor copy = cloneOf(early).handle();
    must(world().destroy(early));
    reopen(host::SaveFormat::json);
    EXPECT_EQ(parkedOn(copy), (Trace{"x 300", "x 1"}));

    changeTo({field("x")});
    EXPECT_EQ(get(copy, "s.Data", "x"), "1");
    EXPECT_EQ(get(late, "s.Data", "x"), "2");
    EXPECT_EQ(parkedOn(copy), Trace{"x 300"});
}

TEST_F(ParkedRows, OfAPrefabReturnBesideThoseOfItsEarlierInstances) {
    beginWith({field("x")});
    must(world().loadSceneText(
        R"({"prefabs": {"big": {"archetype": "s.Thing", "components": {"s.Data": {"x": 8}}}}})",
        "scene"));
    const GraftActor before = spawn("big");
    set(before, "s.Data", "x", "3");
    changeTo({});
    const GraftActor after = spawn("big");
    changeTo({field("x")});
    EXPECT_EQ(get(before, "s.Data", "x"), "3");
    EXPECT_EQ(get(after, "s.Data", "x"), "8");
}

TEST_F(ParkedRows, AreNotMadeForTheIdleInstancesOfAPool) {
    beginWith({field("x")});
    const World view = world().view();
    must(view.pool("s.Thing").create({.size = 2}));
    const GraftActor kept = view.acquire("s.Thing").handle();
    const GraftActor released = view.acquire("s.Thing").handle();
    set(kept, "s.Data", "x", "1");
    set(released, "s.Data", "x", "2");
    must(world().destroy(released));
    changeTo({});
    EXPECT_EQ(parked(), Trace{"s.Data.x 1"});
    const GraftActor reused = view.acquire("s.Thing").handle();
    changeTo({field("x")});
    EXPECT_EQ(get(kept, "s.Data", "x"), "1");
    EXPECT_EQ(get(reused, "s.Data", "x"), "0");
}

TEST_F(ParkedRows, OfALargeFieldReturnToo) {
    const Shape large = field("x", {.kind = "array", .number = 5000, .parts = {{"int32"}}});
    beginWith({large});
    std::vector<GraftActor> things;
    for (int number = 0; number < 12; ++number) {
        set(things.emplace_back(spawn("s.Thing")), "s.Data", "x[4999]", std::to_string(number));
    }
    changeTo({});
    changeTo({large});
    for (std::size_t number = 0; number < things.size(); ++number) {
        EXPECT_EQ(get(things[number], "s.Data", "x[4999]"), std::to_string(number));
    }
}

}  // namespace
}  // namespace graft::test
