#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>
#include <graft/world.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace graft::host {

class Dispatcher;
class Logger;

struct SceneOptions {
    /// Whether a key that nobody knows is an error, or only a warning.
    bool strict = false;
};

/// A World as its embedder and tools see it: by names and neutral values, with no plugin's types.
/// A Runtime makes and owns it. Every call belongs on the game thread. Made from inside a callback,
/// a call is deferred just as the plugin's own would be.
class World {
public:
    World(Dispatcher& dispatcher, const Logger& logger, std::function<void()> afterFrame);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() = default;

    /// Runs one frame of `dt` seconds. If a plugin faults, the frame is finished without it, and
    /// the fault is the result.
    Status step(double dt);
    /// How many frames have run, and their seconds together.
    std::uint64_t frame() const;
    double time() const;

    /// Adds a scene's actors. If the scene has a mistake, nothing changes.
    Status loadScene(const std::filesystem::path& file, SceneOptions options = {});
    /// The same from memory. `source` names it in messages.
    Status loadSceneText(std::string_view json, std::string_view source, SceneOptions options = {});

    Result<GraftActor> spawn(const Spawn& spawn);
    Status destroy(GraftActor actor);
    /// A living actor, by its handle in the form of `formatHandle` or else by its name.
    Result<GraftActor> find(std::string_view reference) const;
    /// Living actors, active or not: all of them, or those of one archetype.
    std::size_t count() const;
    Result<std::size_t> count(std::string_view archetype) const;

    Status setActive(GraftActor actor, bool active);
    Status setEnabled(GraftActor actor, std::string_view component, bool enabled);
    Status setPresented(std::string_view layer, bool presented);

    /// A component, or the part of it at a path such as "items[2].name".
    Result<Value> get(GraftActor actor, std::string_view component,
                      std::string_view path = {}) const;
    /// A notified write. It changes nothing unless all of `value` fits. Where a field refers to an
    /// actor, a string is taken as `find` takes it.
    Status set(GraftActor actor, std::string_view component, std::string_view path,
               const Value& value);
    Status add(GraftActor actor, std::string_view component);
    Status remove(GraftActor actor, std::string_view component);
    /// Queues a message. Fields that `payload` leaves out have their defaults.
    Status send(GraftActor actor, std::string_view message, const Value& payload = Value::Object{});

    /// A digest of all state. It goes by names, so a change of layout alone leaves it as it is.
    std::uint64_t hash() const;

    /// The typed view that a plugin has, for the engine's own linked plugin. If that is not loaded,
    /// the null World, whose calls fail.
    graft::World viewOf(std::string_view plugin) const;

private:
    friend class Runtime;

    Dispatcher* dispatcher_;
    const Logger* logger_;
    std::function<void()> afterFrame_;
};

}  // namespace graft::host
