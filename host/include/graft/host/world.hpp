#pragma once

#include <graft/host/parked.hpp>
#include <graft/host/result.hpp>
#include <graft/host/value.hpp>
#include <graft/world.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace graft::host {

class Dispatcher;

struct SceneOptions {
    /// Whether a key that nobody knows is an error, or only a warning.
    bool strict = false;
};

/// A World as its embedder and tools see it: by names and neutral values, with no plugin's types.
/// A Runtime makes and owns it. Made from inside a callback, a call is deferred just as the
/// plugin's own would be.
///
/// The const functions may be called from any number of threads between frames, while the game
/// thread leaves the Runtime alone. All else belongs on the game thread. Calls that can fail check
/// that.
class World {
public:
    World(Dispatcher& dispatcher, std::function<void()> afterFrame);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() = default;

    /// Runs one frame of `dt` seconds, up to an hour. If a plugin faults, the frame is finished
    /// without it, and the fault is the result.
    Status step(double dt);
    /// How many frames have run, and the seconds of World time.
    std::uint64_t frame() const;
    double time() const;

    /// Adds a scene to what is there. If the scene has a mistake, nothing changes. While the
    /// Runtime watches, `applyChanges` applies the edits of the file.
    Status loadScene(const std::filesystem::path& file, SceneOptions options = {});
    /// The same from memory. `source` names it in messages.
    Status loadSceneText(std::string_view json, std::string_view source, SceneOptions options = {});
    /// Applies what has been edited in a loaded scene's file, or in its text, and leaves all else
    /// as the game has made it. If the scene has a mistake, nothing changes. Refused in a callback.
    Status reloadScene(std::string_view source);
    Status reloadSceneText(std::string_view json, std::string_view source);
    /// Destroys what is left of the scenes that were loaded from that file or source.
    Status unloadScene(std::string_view source);

    Result<GraftActor> spawn(const Spawn& spawn);
    Status destroy(GraftActor actor);
    /// A living actor, by its handle in the form of `formatHandle` or else by its name.
    Result<GraftActor> find(std::string_view reference) const;
    /// Living actors, active or not: all of them, or those of one archetype or prefab.
    std::size_t count() const;
    Result<std::size_t> count(std::string_view archetype) const;

    Status setActive(GraftActor actor, bool active);
    Status setEnabled(GraftActor actor, std::string_view component, bool enabled);
    Status setPresented(std::string_view layer, bool presented);

    /// Their names in the order of their hooks. The texts last until the next reload.
    Result<std::vector<std::string_view>> components(GraftActor actor) const;
    /// A component, or the part of it at a path such as "items[2].name".
    Result<Value> get(GraftActor actor, std::string_view component,
                      std::string_view path = {}) const;
    /// A notified write. It changes nothing unless all of `value` fits. Where a field refers to an
    /// actor, a string is taken as `find` takes it.
    Status set(GraftActor actor, std::string_view component, std::string_view path,
               const Value& value);
    Status add(GraftActor actor, std::string_view component);
    Status remove(GraftActor actor, std::string_view component);

    /// The same for a resource, such as the input. Nothing is notified.
    Result<Value> getResource(std::string_view resource, std::string_view path = {}) const;
    Status setResource(std::string_view resource, std::string_view path, const Value& value);

    /// Each queues a message: for one actor, for all that subscribe, or as the settings of a
    /// preview. Fields that it leaves out have their defaults. A `peer` of zero is local.
    Status send(GraftActor actor, std::string_view message, const Value& payload = Value::Object{},
                std::uint64_t peer = 0);
    Status emit(std::string_view message, const Value& payload = Value::Object{},
                std::uint64_t peer = 0);
    Status preview(std::string_view message, const Value& settings);

    /// What is kept for types and fields that are gone, by type and then by field.
    Result<std::vector<Parked>> parked() const;
    /// Deletes that for good: all of it, or that of one type, or of one of its fields. It gives
    /// what it deleted, runs no hook, and is refused in a callback.
    Result<std::vector<Parked>> purge(std::string_view type = {}, std::string_view field = {});

    /// A digest of all state. It goes by names, so a change of layout alone leaves it as it is.
    std::uint64_t hash() const;

    /// The view that gameplay has, for all that touches no value of a plugin's type: the clock,
    /// pools, clones, layers, contacts and animation events, and observers of whole actors.
    graft::World view() const;

    /// The typed view that a plugin has, for the engine's own linked plugin. If that is not loaded,
    /// the null World, whose calls fail.
    graft::World viewOf(std::string_view plugin) const;

private:
    friend class Runtime;

    Dispatcher* dispatcher_;

    std::function<void()> afterFrame_;
};

}  // namespace graft::host
