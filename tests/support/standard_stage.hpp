#pragma once

#include "support/stage.hpp"

#include <graft/graft.hpp>
#include <graft/plugins/core.hpp>

#include <ostream>

namespace graft {

inline std::ostream& operator<<(std::ostream& out, const Vec3& vector) {
    return out << vector.x << ", " << vector.y << ", " << vector.z;
}

}  // namespace graft

namespace graft::test {

/// A Stage that finds the built standard plugins, and has the fixture "witness".
class StandardStage : public Stage {
protected:
    StandardStage()
        : Stage({.workers = 4, .standardDirectory = GRAFT_BINARY_DIR "/lib/graft/plugins"}) {
        load({"witness"});
    }

    /// Links the plugin "engine", which depends on `plugins` and uses `Types`, and so loads them.
    template <class... Types>
    void linkEngine(std::vector<std::string> plugins) {
        describe_ = [plugins = std::move(plugins)](Plugin& plugin) {
            for (const std::string& name : plugins) {
                plugin.dependsOn(name, "1.0");
            }
            (plugin.uses<Types>(), ...);
        };
        must(runtime().link(makePlugin("engine", "1.0", describe_)));
        hostLog();
    }

    World engine() const { return viewOf("engine"); }

    /// An actor that has these components and no archetype.
    template <class... Components>
    Actor make(std::string_view name, const Components&... values) const {
        const Actor made = engine().spawn({.name = name}, values...);
        if (!made) {
            must(engine().lastFailure());
        }
        return made;
    }

    /// Writes a file beside the plugins, and has the Runtime take it.
    void asset(const std::string& name, std::string_view text) {
        writeText(directory() / name, text);
        must(runtime().reload());
    }

    /// Frames of one fixed step.
    void frames(int count = 1) const {
        for (int frame = 0; frame < count; ++frame) {
            must(world().step(1.0 / 60));
        }
    }

    void reload(const std::string& plugin) { must(runtime().reload({plugin})); }

    void restore(host::SaveFormat format = host::SaveFormat::snapshot) const {
        must(world().openBytes(must(world().saveBytes(format)), "save"));
    }

    /// The outcome of loading a scene of these actors.
    std::string tryScene(std::string_view actors) const {
        return outcome(world().loadSceneText("{\"actors\": [" + std::string(actors) + "]}", "scene",
                                             {.strict = true}));
    }

private:
    std::function<void(Plugin&)> describe_;
};

inline testing::AssertionResult isNear(Vec3 found, Vec3 expected, float margin = 1e-4F) {
    return testing::AssertionResult(core::length(found - expected) <= margin)
           << "it is " << found << ", and not " << expected;
}

}  // namespace graft::test
