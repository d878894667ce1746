// For the tests of a plugin. See docs/testing.md.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/runtime.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

struct TestOptions {
    /// The plugins' files, each after the plugins that it depends on.
    std::vector<std::filesystem::path> plugins{};
    /// The TestWorld takes the place of `profiler`. It passes the log on to `log`, if that is set.
    RuntimeOptions runtime{};
    WorldOptions world{};
    /// Hears of a fault that nothing can be thrown for any more, such as one in the teardown that
    /// ends the World. `graft_add_test` has it fail the test.
    std::function<void(const std::string& fault)> onLastFault{};
};

/// The plugins and folders that `graft_add_test` has given this program, which also defines this.
TestOptions optionsOfThisTest();

/// A Runtime with one World, which records the calls into its plugins and what they log.
///
/// An actor is given by its name, or by a handle in the form of `formatHandle`; a value as JSON.
/// A call that fails, or in which a plugin faults, throws a `std::runtime_error` with the cause.
class TestWorld {
public:
    using Lines = std::vector<std::string>;

    explicit TestWorld(TestOptions options = optionsOfThisTest());
    TestWorld(const TestWorld&) = delete;
    TestWorld& operator=(const TestWorld&) = delete;
    ~TestWorld();

    /// Gives the handle.
    std::string spawn(std::string_view archetype, std::string_view name = {});
    /// Strictly: a key that nobody knows is an error.
    void loadScene(std::string_view json);
    void destroy(std::string_view actor);
    void setActive(std::string_view actor, bool active);
    void send(std::string_view actor, std::string_view message, std::string_view json = "{}");
    void set(std::string_view actor, std::string_view component, std::string_view path,
             std::string_view json);
    std::string get(std::string_view actor, std::string_view component,
                    std::string_view path = {}) const;

    void step(unsigned frames = 1, double dt = 1.0 / 60);
    /// Reloads the plugins of the options, so that their statics and closures are made anew.
    void reload();

    /// The hooks and observers that were called for an actor since the last time, in their order,
    /// such as "hero game.Health onEnable". An actor with no name shows its handle.
    Lines hooks();
    /// What the plugins have logged since the last time, such as "hero: ready".
    Lines log();

    /// For all else. Their calls give results, and throw nothing.
    World& world();
    Runtime& runtime();

private:
    class Recorder;

    template <class Outcome>
    void require(const Outcome& outcome) const;
    GraftActor find(std::string_view actor) const;
    Value parsed(std::string_view json) const;

    std::unique_ptr<Recorder> recorder_;
    Runtime runtime_;
    std::vector<std::string> plugins_;
    World* world_ = nullptr;
    std::function<void(const std::string&)> onLastFault_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
