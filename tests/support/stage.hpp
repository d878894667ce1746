#pragma once

#include "support/checks.hpp"
#include "support/scratch.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace graft::test {

using Trace = std::vector<std::string>;

/// A Runtime with one World and a plugin directory of its own, whose log is recorded.
class Stage : public testing::Test {
protected:
    explicit Stage(host::RuntimeOptions options = {});
    /// Fails the test if an action given to `during` never ran.
    void TearDown() override;

    /// Installs fixtures, loads the directory, and forgets what they logged.
    void load(std::initializer_list<std::string_view> fixtures);
    /// Installs fixtures over their earlier versions, and reloads whatever has changed.
    host::Report rebuild(std::initializer_list<std::string_view> fixtures);

    /// Each throws if it fails.
    GraftActor spawn(std::string_view archetype, std::string_view name = {});
    void step(int frames = 1);
    void scene(std::string_view actors);
    void set(GraftActor actor, std::string_view component, std::string_view path,
             std::string_view json);
    GraftActor named(std::string_view name) const;

    /// The value as JSON, or the error as `outcome` words it.
    std::string get(GraftActor actor, std::string_view component, std::string_view path = {}) const;

    /// "name generation state" for each plugin.
    Trace plugins() const;

    /// What plugins have logged since the last call, and what the host has.
    Trace trace() { return std::exchange(trace_, {}); }
    std::string hostLog() { return std::exchange(hostLog_, {}); }

    /// The same, but only the lines that contain `part`.
    Trace trace(std::string_view part);

    /// Runs `action` when a plugin next logs `line`, and so inside the callback that logs it.
    void during(const std::string& line, std::function<void()> action);

    fs::path directory() const { return scratch_ / "plugins"; }
    fs::path temporaries() const { return scratch_ / "tmp"; }
    /// The typed view of a loaded plugin, and an actor as it sees it.
    World viewOf(std::string_view plugin) const { return world_->viewOf(plugin); }
    Actor actor(std::string_view plugin, GraftActor handle) const {
        return {viewOf(plugin).context(), handle};
    }

    host::Runtime& runtime() { return runtime_; }
    host::World& world() const { return *world_; }

private:
    host::RuntimeOptions completed(host::RuntimeOptions options);
    void record(const host::LogEntry& entry);

    Scratch scratch_;
    Trace trace_;
    std::string hostLog_;
    std::map<std::string, std::function<void()>> actions_;
    host::Runtime runtime_;
    host::World* world_;
};

/// The same, with the first version of the tracer loaded.
class TracerStage : public Stage {
protected:
    TracerStage() { load({"tracer_v1"}); }

    /// Spawns, and forgets the trace so far.
    GraftActor given(std::string_view archetype, std::string_view name);

    host::Status ping(GraftActor actor, int number);

    /// The tracer's own view. Its types are those of the first version.
    World typed() const { return viewOf("tracer"); }
    Actor typed(GraftActor handle) const { return actor("tracer", handle); }
};

}  // namespace graft::test
