#pragma once

#include "support/standard_stage.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::test {

/// A turret has a head, which has a barrel. It aims with its barrel, and the barrel knows its
/// owner.
inline constexpr std::string_view turretPrefab = R"("turret": {
    "id": "self", "archetype": "w.Dummy",
    "components": {"core.Transform": {}, "w.Stats": {"rival": "barrel"}},
    "children": [{"id": "head", "name": "head", "archetype": "w.Dummy",
                  "components": {"core.Transform": {"position": {"y": 1}}, "w.Stats": {"hp": 5}},
                  "children": [{"id": "barrel", "name": "barrel",
                                "components": {"w.Stats": {"rival": "self"}, "w.Ears": {}}}]}]})";

class TreeStage : public StandardStage {
protected:
    TreeStage() { linkEngine<core::Transform, core::Parent, core::ActiveWithParent>({"core"}); }

    static std::string textOf(std::string_view actors, std::string_view prefabs = turretPrefab,
                              std::string_view rest = {}) {
        return std::string("{")
                   .append(rest)
                   .append(R"("prefabs": {)")
                   .append(prefabs)
                   .append(R"(}, "actors": [)") +
               std::string(actors) + "]}";
    }

    std::string load(const std::string& text, std::string_view source = "level") const {
        return outcome(world().loadSceneText(text, source, {.strict = true}));
    }

    void edit(const std::string& text) const { must(world().reloadSceneText(text, "level")); }

    /// By a path of names, such as "a/head".
    Actor at(std::string_view path) const {
        const std::size_t slash = path.rfind('/');
        return slash == std::string_view::npos
                   ? engine().find(path)
                   : childOf(at(path.substr(0, slash)), path.substr(slash + 1));
    }

    static Actor childOf(Actor parent, std::string_view name) {
        const std::vector<Actor> children = core::childrenOf(parent);
        const auto found = std::ranges::find(children, name, &Actor::name);
        return found != children.end() ? *found : Actor();
    }

    /// Such as "a(head(barrel))".
    static std::string shapeOf(Actor actor) {
        std::vector<std::string> below;
        for (const Actor child : core::childrenOf(actor)) {
            below.push_back(shapeOf(child));
        }
        std::sort(below.begin(), below.end());
        std::string text(actor.name());
        for (const std::string& each : below) {
            text += (&each == below.data() ? "(" : " ") + each;
        }
        return text + (below.empty() ? "" : ")");
    }

    std::string field(Actor actor, std::string_view path) const {
        return get(actor.handle(), "w.Stats", path);
    }

    Actor rivalOf(Actor actor) const {
        const host::Value rival = must(world().get(actor.handle(), "w.Stats", "rival"));
        return {engine().context(), rival.as<host::Value::Handle>()->actor};
    }

    /// Whether it is a whole turret whose references stay inside it.
    testing::AssertionResult isTurret(Actor root) const {
        const Actor barrel = childOf(childOf(root, "head"), "barrel");
        return testing::AssertionResult(barrel.alive() && rivalOf(root) == barrel &&
                                        rivalOf(barrel) == root)
               << shapeOf(root) << " aims with " << field(root, "rival");
    }
};

}  // namespace graft::test
