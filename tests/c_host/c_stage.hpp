#pragma once

#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <graft/host.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace graft::test {

/// "ok", "queued", or the error's name and message.
inline std::string said(GraftStatus status) {
    const std::string name = graftHostStatusName(status);
    return status >= 0 ? name : name + ": " + graftHostLastError();
}

inline void ok(GraftStatus status) {
    if (status != GRAFT_OK) {
        throw std::runtime_error(said(status));
    }
}

/// The text that a function gives through its last parameter, "none", or its error.
template <class Function, class... Arguments>
std::string textFrom(Function function, Arguments... arguments) {
    char* text = nullptr;
    const GraftStatus status = function(arguments..., &text);
    const std::string given = text != nullptr ? text : "none";
    graftHostFree(text);
    return status == GRAFT_OK ? given : said(status);
}

template <class Struct>
Struct sized() {
    Struct made{};
    made.structSize = sizeof(made);
    return made;
}

/// Through the shared library: a Runtime with `runner`, and a World with the runner "ann".
class CStage : public testing::Test {
protected:
    CStage() {
        fs::create_directory(plugins());
        install("runner_v1", plugins());
        begin(options());
    }
    ~CStage() override { graftRuntimeDestroy(runtime); }

    GraftRuntimeOptions options() {
        auto made = sized<GraftRuntimeOptions>();
        made.flags = isShortRun ? GRAFT_RUNTIME_NO_PROBE : 0;
        made.probeLimit = 60;
        made.logUserData = this;
        made.log = [](void* self, GraftLogLevel level, const char* source, const char* text,
                      size_t size) {
            auto& stage = *static_cast<CStage*>(self);
            stage.log +=
                std::to_string(level) + " " + source + ": " + std::string(text, size) + "\n";
            if (stage.onShout && std::string_view(text).ends_with("hey")) {
                std::exchange(stage.onShout, {})();
            }
        };
        return made;
    }

    /// Starts again with other options.
    void begin(const GraftRuntimeOptions& chosen) {
        const std::string directory = utf8Of(plugins());
        const char* const directories = directory.c_str();
        ok(graftRuntimeDestroy(std::exchange(runtime, nullptr)));
        ok(graftRuntimeCreate(GRAFT_HOST_API_VERSION, &chosen, &runtime));
        ok(graftRuntimeLoadDirectories(runtime, &directories, 1, nullptr));
        ok(graftWorldCreate(runtime, nullptr, &world));
        ann = spawn("runner.Runner", "ann");
    }

    GraftActor spawn(const char* archetype, const char* name = nullptr) const {
        auto spawning = sized<GraftSpawnOptions>();
        spawning.name = name;
        GraftActor actor = 0;
        ok(graftWorldSpawn(world, archetype, &spawning, &actor));
        return actor;
    }

    void step(int frames = 1) const {
        for (int frame = 0; frame < frames; ++frame) {
            ok(graftWorldStep(world, 1));
        }
    }

    double x() const {
        double number = 0;
        ok(graftWorldGetNumber(world, ann, "runner.Legs", "x", &number));
        return number;
    }

    void plan(const std::string& what) const {
        ok(graftWorldSet(world, ann, "runner.Legs", "plan", ('"' + what + '"').c_str()));
    }

    GraftWorldInfo info() const {
        auto filled = sized<GraftWorldInfo>();
        ok(graftWorldInfo(world, &filled));
        return filled;
    }

    /// Runs a frame, and `action` inside one of its hooks.
    void duringAFrame(std::function<void()> action) {
        onShout = std::move(action);
        plan("shout");
        step();
        EXPECT_FALSE(onShout);
    }

    /// Its name is not ASCII.
    fs::path plugins() const { return scratch / "läufer"; }

    Scratch scratch;
    std::string log;
    GraftRuntime* runtime = nullptr;
    GraftHostWorld* world = nullptr;
    GraftActor ann = 0;
    /// Runs once, in the log's callback.
    std::function<void()> onShout;
};

}  // namespace graft::test
