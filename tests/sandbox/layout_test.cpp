// Laying out a level by commands: children, names, layers, undo, and the saved text.
#include "support/pilot.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace graft::test {
namespace {

class LevelLayout : public testing::Test {
protected:
    static constexpr std::string_view level = R"({
  // What can be placed.
  "prefabs": {
    "turret": {"archetype": "w.Dummy", "components": {"core.Transform": {}, "w.Stats": {"rival": "head"}},
      "children": [
        {"id": "head", "name": "head", "disabled": ["w.Ears"],
         "components": {"w.Ears": {}, "w.Stats": {"hp": 5, "bag": [{"name": "gem"}]}},
         "children": [{"name": "barrel"}]}]}
  },
  "layers": {"cellar": {"presented": false}},
  "actors": [
    {"name": "gun",   "archetype": "turret"}, // By the gate.
    {"name": "guard", "components": {"w.Stats": {"rival": "gun/head"}}},

    /* The hut, and what is in it. */
    {"name": "hut", "layer": "cellar", "components": {"w.Stats": {"rival": "door"}}, "children": [
      {"name": "door", "components": {"w.Stats": {"rival": "hut"}}},
      {"name": "inner", "archetype": "turret"}
    ]}
  ]
}
)";

    LevelLayout() {
        install("witness", folder_.path());
        writeText(file(), level);
        game_.emplace(arguments());
    }

    fs::path file() const { return folder_ / "level.json"; }
    Words arguments() const { return {folder_.path(), "--scene", file(), "--strict"}; }
    Pilot& game() { return *game_; }

    void run(std::initializer_list<std::string> commands) {
        for (const std::string& command : commands) {
            game_->value(command);
        }
    }

    /// The handle of an actor's child.
    std::string childOf(const std::string& parent, const std::string& name) {
        const host::Value actors = game_->value("actors");
        const host::Value::List& all = *actors.as<host::Value::List>();
        const auto isParent = [&](const host::Value& each) {
            return *each.find("name") == host::Value(parent) ||
                   host::toJson(*each.find("handle")) == parent;
        };
        const host::Value& above = *std::ranges::find_if(all, isParent)->find("handle");
        return host::toJson(*std::ranges::find_if(all, [&](const host::Value& each) {
                                 return *each.find("name") == host::Value(name) &&
                                        each.find("parent") != nullptr &&
                                        *each.find("parent") == above;
                             })->find("handle"));
    }

    /// A line for each actor, with paths of names in place of handles.
    static std::vector<std::string> contentOf(Pilot& pilot) {
        const host::Value actors = pilot.value("actors");
        std::map<std::string, const host::Value*> byHandle;
        for (const host::Value& actor : *actors.as<host::Value::List>()) {
            byHandle[host::toJson(*actor.find("handle"))] = &actor;
        }
        const std::function<std::string(const std::string&)> pathOf =
            [&](const std::string& handle) {
                if (!byHandle.contains(handle)) {
                    return std::string("nobody");
                }
                const host::Value* parent = byHandle[handle]->find("parent");
                return (parent != nullptr ? pathOf(host::toJson(*parent)) : "") +
                       host::toJson(*byHandle[handle]->find("name"));
            };
        std::vector<std::string> lines;
        for (const auto& [handle, actor] : byHandle) {
            std::string line = pathOf(handle) + host::toJson(*actor->find("layer")) +
                               host::toJson(*actor->find("active"));
            const std::string types = pilot.json("components " + handle);
            if (types.find("w.Stats") != std::string::npos) {
                host::Value stats = pilot.value("get " + handle + " w.Stats");
                stats.set("rival", pathOf(host::toJson(*stats.find("rival"))));
                line += host::toJson(stats);
            }
            if (types.find("core.Transform") != std::string::npos) {
                line += pilot.json("get " + handle + " core.Transform position");
            }
            lines.push_back(line);
        }
        std::sort(lines.begin(), lines.end());
        return lines;
    }

    /// Play and a restart from the saved file both have what Edit has.
    void expectKept() {
        const std::vector<std::string> edited = contentOf(*game_);
        run({"play"});
        EXPECT_EQ(contentOf(*game_), edited);
        run({"stop", "savescene"});
        Pilot restarted(arguments());
        EXPECT_EQ(contentOf(restarted), edited) << readText(file());
    }

    static std::string levelWith(
        std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
        std::string text(level);
        for (const auto& [before, after] : changes) {
            text.replace(text.find(before), before.size(), after);
        }
        return text;
    }

private:
    Scratch folder_;
    std::optional<Pilot> game_;
};

TEST_F(LevelLayout, SavingChangesOnlyTheTextOfTheEdits) {
    run({"set guard w.Stats hp 3", "rename door gate", "layer gun roof", "peek cellar true",
         R"(place turret {"x": 2})"});
    expectKept();
    EXPECT_EQ(readText(file()),
              levelWith({{R"("turret"}, // By)", R"("turret", "layer": "roof"}, // By)"},
                         {R"("gun/head"})", R"("gun/head", "hp": 3.0})"},
                         {R"("rival": "door")", R"("rival": "gate")"},
                         {R"("name": "door")", R"("name": "gate")"},
                         {"    ]}\n",
                          "    ]},\n    {\"archetype\": \"turret\", \"components\": "
                          "{\"core.Transform\": {\"position\": {\"x\": 2.0}}}}\n"}}));
    EXPECT_FALSE(fs::exists(file().string() + ".bak"));
}

TEST_F(LevelLayout, APeekIsNoEdit) {
    run({"peek cellar true"});
    EXPECT_EQ(game().json("savescene"), "[]");
    run({"set guard w.Stats hp 3", "undo"});
    EXPECT_EQ(game().json("savescene"), "[]");
    EXPECT_EQ(readText(file()), level);
}

TEST_F(LevelLayout, AnEditOfAPrefabsChildBecomesAnOverride) {
    const std::string head = childOf("gun", "head");
    run({"set " + head + " w.Stats bag[0].weight 2", "enable " + head + " w.Ears true",
         "destroy " + childOf(head, "barrel")});
    expectKept();
    const host::Value saved = must(host::parseJson(readText(file())));
    EXPECT_EQ(
        host::toJson(*saved.find("actors")->as<host::Value::List>()->front().find("children")),
        R"([{"id":"head","components":{"w.Stats":{"bag":{"0":{"weight":2.0}}}},"disabled":[],)"
        R"("children":[{"id":"barrel","removed":true}]}])");
    run({"rename " + head + " top", "rename gun cannon", "active " + head + " false"});
    expectKept();
}

TEST_F(LevelLayout, ClonesOfTreesAndOfTheirPartsAreKept) {
    run({"set " + childOf("inner", "head") + " w.Stats level 4", "clone hut shed", "clone gun twin",
         "clone door hatch", "clone " + childOf("gun", "head") + " spare", "spawn turret fresh"});
    run({"destroy " + childOf("fresh", "head"), "clone fresh bare", "layer shed yard"});
    expectKept();
    run({"set " + childOf("twin", "head") + " w.Stats level 8", "destroy hut", "destroy gun"});
    expectKept();
}

TEST_F(LevelLayout, AChildThatHasLeftItsParentOutlivesIt) {
    run({"set door core.Parent actor null", "destroy hut"});
    expectKept();
}

TEST_F(LevelLayout, AChildCanBeGivenToAnotherParent) {
    run({R"(set door core.Parent actor "guard")",
         "set " + childOf("gun", "head") + " core.Parent actor null"});
    expectKept();
}

TEST_F(LevelLayout, TheLaterOfACommandAndAnEditOfAPrefabsChildCounts) {
    const std::string head = childOf("gun", "head");
    run({"set " + head + " w.Stats hp 3", "set " + head + " w.Stats level 4",
         "spawn turret fresh"});
    replaceIn(file(), R"("hp": 5)", R"("hp": 6)");
    run({"reloadscene " + host::toJson(utf8Of(file()))});
    EXPECT_EQ(game().json("get " + head + " w.Stats hp"), "6.0");
    expectKept();
}

TEST_F(LevelLayout, ANamesakeOfAPrefabsChildTakesNoReferenceFromIt) {
    replaceIn(file(), R"("archetype": "turret"}, // By)",
              R"("archetype": "turret", "components": {"w.Stats": {"rival": "head"}}}, // By)");
    run({"reloadscene " + host::toJson(utf8Of(file()))});
    const std::string namesake = game().json("spawn w.Dummy head");
    expectKept();
    run({"rename " + namesake + " hat"});
    expectKept();
    run({"rename hat head", "savescene", "destroy " + namesake});
    expectKept();
    EXPECT_TRUE(
        contains(readText(file()), R"("core.Transform": {}, "w.Stats": {"rival": "head"}})"));
}

TEST_F(LevelLayout, AnInstanceInsideAPrefabIsCloned) {
    replaceIn(file(), R"("prefabs": {)",
              R"("prefabs": {"tank": {"children": [{"name": "cupola", "archetype": "turret"}]},)");
    run({"reloadscene " + host::toJson(utf8Of(file())), "spawn tank tank", "clone cupola spare",
         "clone spare second"});
    expectKept();
    EXPECT_FALSE(contains(game().log(), " warning ")) << game().log();
}

TEST_F(LevelLayout, APrefabsChildLosesAComponentOrItsParent) {
    const std::string head = childOf("gun", "head");
    run({"remove " + head + " w.Stats", "remove door core.Parent"});
    expectKept();
}

TEST_F(LevelLayout, AChildWithAnotherParentHasThatParentsLayer) {
    run({"add guard core.Transform",
         "set " + childOf("gun", "head") + R"( core.Parent actor "guard")", "layer guard yard",
         "set door core.Parent actor null", "layer hut attic"});
    expectKept();
}

TEST_F(LevelLayout, ACloneGoesOnReferringToAChildThatHasLeftTheOriginal) {
    const std::string head = childOf("gun", "head");
    run({"set " + head + " core.Parent actor null", "clone gun twin"});
    EXPECT_EQ(game().json("get twin w.Stats rival"), head);
    run({"undo"});
    EXPECT_FALSE(contains(game().json("actors"), "twin")) << "it is one step";
    run({"redo"});
    expectKept();
}

TEST_F(LevelLayout, ANameWithASlashBeginsNoPath) {
    run({"rename gun north/west"});
    expectKept();
}

TEST_F(LevelLayout, UndoAndRedoTakeWholeSteps) {
    std::vector<std::string> hashes{game().json("hash")};
    for (const std::string command : {"set guard w.Stats hp 3", "clone hut shed", "destroy gun",
                                      R"(place turret {"y": 1})", "rename guard sentry"}) {
        run({command});
        hashes.push_back(game().json("hash"));
    }
    run({"also layer sentry roof", "reload witness"});
    hashes.back() = game().json("hash");
    for (std::size_t step = hashes.size() - 1; step > 0; --step) {
        run({"undo"});
        EXPECT_EQ(game().json("hash"), hashes[step - 1]) << step;
    }
    EXPECT_TRUE(contains(game().process().ask("undo"), "there is nothing to undo"));
    EXPECT_EQ(game().json("savescene"), "[]");
    for (std::size_t step = 1; step < hashes.size(); ++step) {
        run({"redo"});
        EXPECT_EQ(game().json("hash"), hashes[step]) << step;
    }
    expectKept();
}

TEST_F(LevelLayout, AnUndoReachesBackBeyondASave) {
    run({"set guard w.Stats hp 3", "destroy door", "savescene", "undo"});
    expectKept();
    run({"undo", "step 0"});
    expectKept();
    EXPECT_EQ(must(host::parseJson(readText(file()))), must(host::parseJson(level)));
}

TEST_F(LevelLayout, NoUndoTakesBackAnEditOfTheFileOrAFrame) {
    run({"set guard w.Stats hp 3"});
    replaceIn(file(), R"("hp": 5)", R"("hp": 6)");
    run({"reloadscene " + host::toJson(utf8Of(file()))});
    EXPECT_TRUE(contains(game().process().ask("undo"), "there is nothing to undo"));
    run({"set guard w.Stats hp 4", "step"});
    EXPECT_TRUE(contains(game().process().ask("undo"), "there is nothing to undo"));
    expectKept();
}

}  // namespace
}  // namespace graft::test
