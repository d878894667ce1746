// What people write by hand: scenes and clips.
#include "rig.hpp"
#include "targets.hpp"
#include "zoo.hpp"

namespace graft::fuzz {
namespace {

constexpr const char* clip = R"({"version": 1, "duration": 0.1, "tracks": [
  {"component": "core.Transform", "field": "position.x", "ease": "smooth", "keys": [[0, 0], [0.05, 4]]},
  {"component": "z.Plain", "field": "count", "ease": "step", "keys": [[0.01, 3], [0.02, 9]]},
  {"component": "z.Note", "field": "numbers[0]", "keys": [[0, 1]]}],
 "markers": [{"time": 0, "name": "begin"}, {"time": 0.1, "name": "end"}]})";

constexpr const char* standardScene = R"({"resources": {"physics.Settings": {"gravity": {"y": -9}}},
"actors": [
  {"name": "a", "components": {"core.Transform": {"position": {"x": 1, "y": 2}, "scale": {"x": 2}},
   "core.Shape": {}, "core.Light": {"range": 8}, "spatial.SpatialIndexed": {},
   "physics.Body": {"motion": "dynamic", "colliders": [{"form": "circle"}, {"trigger": true}]}}},
  {"components": {"core.Transform": {}, "core.Parent": {"actor": "a"}, "core.Camera": {"height": 26},
   "animation.Animator": {"clip": "clip", "repeat": "loop", "speed": 2, "time": 0.5},
   "lua.Scripts": "script.lua"}}]})";

constexpr const char* treeScene = R"({"version": 2, "player": "cart", "prefabs": {
  "gun": {"id": "g", "archetype": "z.Guest", "components": {"z.Plain": {"other": "tip"},
          "z.Note": {"numbers": [1, 2]}},
          "children": [{"id": "tip", "archetype": "z.Guest", "components": {"z.Plain": {"other": "g"}}}]},
  "cart": {"children": [{"name": "left", "archetype": "gun", "layer": "l"}, {"active": false}]}},
"actors": [
  {"name": "a", "archetype": "cart", "children": [{"id": "left", "components": {"z.Note": {"numbers": {"1": 5}}},
   "children": [{"id": "tip", "removed": true}, {"name": "flag"}]}]},
  {"name": "b", "archetype": "gun", "components": {"z.Plain": {"other": "a/left"}}}]})";

/// Two texts with a form feed between them are a scene and an edit of it.
bool loadScene(std::string_view bytes) {
    const std::size_t split = bytes.find('\f');
    Rig rig({"spatial", "animation", "physics", "lua"});
    must(rig.runtime().setAsset("clip", clip));
    must(rig.runtime().setAsset("script.lua", "data = {n = 0} function update() end"));
    host::World& world = rig.world();
    if (!rig.wholeOrNothing([&] { return world.loadSceneText(bytes.substr(0, split), "scene"); })) {
        return false;
    }
    (void)world.step(1.0 / 60);
    const bool edited = split == std::string_view::npos || rig.wholeOrNothing([&] {
        return world.reloadSceneText(bytes.substr(split + 1), "scene");
    });
    rig.requireSound();
    return edited;
}

std::vector<std::string> sceneSeeds() {
    std::string edited = treeScene;
    const std::string_view child = R"({"active": false})";
    edited.replace(edited.find(child), child.size(), R"({"name": "right", "archetype": "gun"})");
    return {
        zooScene(), standardScene, treeScene + ("\f" + edited),
        R"({"actors": [{"id": "a", "archetype": "z.Stone"}, {"name": "b", "archetype": "z.Guest"}]})"
        "\f"
        R"({"prefabs": {"p": {"archetype": "z.Cage"}}, "actors": [{"name": "b", "archetype": "p"},
                {"id": "a", "archetype": "z.Stone", "layer": "l", "components": {"z.Note": {"text": "t"}}}]})"};
}

bool playClip(std::string_view bytes) {
    Rig rig({"animation"});
    must(rig.runtime().setAsset("clip", std::string(bytes)));
    const bool accepted = rig.wholeOrNothing([&] {
        return rig.world().loadSceneText(R"({"prefabs": {"p": {"archetype": "z.Guest",
            "components": {"core.Transform": {}, "z.Note": {"numbers": [0]}}}}, "actors": [
            {"archetype": "p", "components": {"animation.Animator": {"clip": "clip", "repeat": "once"}}},
            {"archetype": "p", "components": {"animation.Animator": {"clip": "clip", "repeat": "loop", "speed": -3}}},
            {"archetype": "p", "components": {"animation.Animator": {"clip": "clip", "repeat": "backAndForth"}}}]})",
                                         "scene");
    });
    if (accepted) {
        must(rig.world().step(0.3));
        rig.requireSound();
    }
    return accepted;
}

}  // namespace

Target sceneTarget() {
    return {"scene", loadScene, sceneSeeds};
}

Target clipTarget() {
    return {"clip", playClip, [] { return std::vector<std::string>{clip}; }};
}

}  // namespace graft::fuzz
