// What each part of a JSON save may and may not be edited into.
#include "support/shedding_stage.hpp"

namespace graft::test {
namespace {

class EditedSaves : public SheddingStage {
protected:
    struct Mistake {
        std::string_view path;
        std::string_view json;
        std::string_view cause;
    };

    void expectRefused(std::initializer_list<Mistake> mistakes) {
        const std::string before = saved();
        for (const auto& [path, json, cause] : mistakes) {
            SCOPED_TRACE(path);
            EXPECT_TRUE(refuses(outcome(world().openBytes(savedWith(path, json), "save")),
                                "bad_value: save:", cause));
            EXPECT_EQ(saved(), before);
        }
    }

    /// Opens the edited save, which has to be another World, and one that both formats keep.
    void expectKept(std::string_view path, std::string_view json) {
        const std::uint64_t before = world().hash();
        must(world().openBytes(savedWith(path, json), "save"));
        EXPECT_NE(world().hash(), before) << path;
        for (const auto format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
            host::World& other = opened(saved(format));
            EXPECT_EQ(other.hash(), world().hash()) << path;
            EXPECT_EQ(must(other.saveBytes(host::SaveFormat::json)), saved());
        }
    }
};

TEST_F(EditedSaves, AreRefusedIfAnActorDoesNotFitTheTables) {
    expectRefused({
        {"actors/0/archetype", R"("d.Ghost")", "one of the save's archetypes that has a table"},
        {"actors/0/layer", R"("attic")", "expected one of the save's layers"},
        {"actors/0/components/d.Mote", "{}", "neither in the archetype's table nor attached"},
        {"actors/0/handle", R"("#x:1")", R"(expected a handle such as "#3:1")"},
        {"actors/0/archetype", "7", "expected a string"},
        {"actors/0/name", "7", "expected a string"},
        {"actors/0/name", R"({"bytes": "zz"})", "expected a string"},
        {"actors/0/details/d.Boots/parkedFields", R"([{"origin": 0, "value": 1}])",
         "expected a position among the save's origins"},
    });
}

TEST_F(EditedSaves, AreRefusedIfAValueIsSpelledOnlyAsASceneMay) {
    const auto origin = [](std::string_view type, std::string_view value) {
        return std::string(R"([{"name": "gone", "type": )")
            .append(type)
            .append(R"(, "default": )")
            .append(value)
            .append("}]");
    };
    expectRefused({
        {"origins", origin(R"({"optional": {"optional": "int32"}})", "1"),
         "expected null, or a list of one, found 1"},
        {"origins", origin(R"({"map": "bool", "key": "int32"})", R"({"1": true})"),
         R"(expected a number, found "1")"},
        {"origins", origin(R"("actor")", R"("guard")"), R"(expected a handle such as "#3:1")"},
    });
}

TEST_F(EditedSaves, AreRefusedIfTheyHaveSomethingTwice) {
    expectRefused({
        {"archetypes/9", R"({"name": "z.Twin", "components": ["d.Boots", "d.Boots"]})",
         "the component is there twice"},
        {"attachedTables", R"([{"columns": [{"type": "d.Boots"}, {"type": "d.Boots"}]}])",
         "the column is there twice"},
        {"swarms/1", R"({"type": "d.Mote"})", "the swarm is there twice"},
        {"layers", R"([{"name": ""}, {"name": ""}])", "the layer is there twice"},
        {"pools", R"([{"name": "p", "archetype": 0}, {"name": "p", "archetype": 0}])",
         "the pool is there twice"},
        {"types/d.Mote/fields/1/name", R"("life")", "a field cannot be there twice"},
    });
}

TEST_F(EditedSaves, AreRefusedIfATypeIsImpossible) {
    expectRefused({
        {"types/d.Boots/plain", "true", "a type with such fields cannot be plain"},
        {"types/d.Mote/fields/0/type", R"({"enum": "float"})", "an enum needs an integer type"},
        {"origins", R"([{"name": "gone", "type": "int32"}])", "expected a value"},
    });
}

TEST_F(EditedSaves, AreRefusedIfTheyReferToWhatTheyDoNotHave) {
    expectRefused({
        {"swarms/0/doomed", "[3]", "the swarm has no row 3"},
        {"swarms/0/parkedFields", R"([{"row": 4, "fields": []}])", "the swarm has no row 4"},
        {"pools", R"([{"name": "p", "archetype": 0, "prefab": "Wolf"}])",
         "expected one of the save's prefabs"},
        {"ready", R"([{"kind": "layer", "name": "attic"}])", "expected one of the save's layers"},
        {"edits", R"([{"kind": "set", "actor": "#0:1", "type": "d.Armour"}])",
         "the edit needs a component of its type"},
    });
}

TEST_F(EditedSaves, KeepARemovalFromASwarmForTheNextFlush) {
    expectKept("swarms/0/doomed", "[1]");
    EXPECT_TRUE(contains(saved(), R"({"life":2,"tint":20})"));
    step();
    EXPECT_FALSE(contains(saved(), R"({"life":2,"tint":20})"));
    EXPECT_TRUE(contains(saved(), R"({"life":3,"tint":30})"));
}

TEST_F(EditedSaves, KeepQueuedEditsForTheNextFlush) {
    expectKept("edits", R"([{"kind": "remove", "actor": "#0:1", "type": "d.Boots"},
                            {"kind": "set", "actor": "#0:1", "type": "d.Armour",
                             "component": {"type": "d.Armour", "value": {"strength": 5}}}])");
    EXPECT_EQ(get(named("guard"), "d.Armour", "strength"), "30");
    step();
    EXPECT_EQ(get(named("guard"), "d.Armour", "strength"), "5");
    EXPECT_EQ(get(named("guard"), "d.Boots"), "absent: guard: the actor has no d.Boots");
}

TEST_F(EditedSaves, KeepAReportedContactWithEveryBitOfItsNumbers) {
    expectKept("contactReports", R"json([{"kind": "touch",
        "first": {"actor": "#0:1", "kind": "dynamic"}, "second": {"id": 4, "kind": "static"},
        "point": [1, 2, 3], "normal": [0, 1, 0], "depth": "NaN(ffc00001)"}])json");
    EXPECT_TRUE(contains(saved(), "NaN(ffc00001)"));
}

TEST_F(EditedSaves, KeepAMapWhoseKeyIsNotUtf8AsPairs) {
    must(world().add(named("guard"), "d.Latch"));
    expectKept("actors/0/components/d.Latch/counts", R"([[{"bytes": "c328"}, 4]])");
    EXPECT_TRUE(contains(saved(), R"("counts":[[{"bytes":"c328"},4]])"));
}

}  // namespace
}  // namespace graft::test
