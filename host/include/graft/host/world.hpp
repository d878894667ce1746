#pragma once
#include <graft/hide_macros.h>

#include <graft/host/history.hpp>
#include <graft/host/parked.hpp>
#include <graft/host/report.hpp>
#include <graft/host/result.hpp>
#include <graft/host/scene_child.hpp>
#include <graft/host/value.hpp>
#include <graft/world.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

class WorldImpl;
struct Bookmark;

/// With force, a stored value that does not fit its field is reset, and refuses nothing.
enum class Force { no, yes };

/// Text that can be read and edited, or bytes that are smaller and faster.
enum class SaveFormat { json, snapshot };

/// What a run has a file for.
enum class FileUse { input, save, recording, profile, screenshot };

struct SceneOptions {
    /// Whether a key, a type or an archetype that nobody knows is an error, or only a warning.
    bool strict = false;
};

/// What gameplay has done through `flow()` that concerns the engine.
struct FlowEvents {
    bool wantsToQuit = false;
    /// It has opened a save slot, with all that `World::open` means for handles and the history.
    bool hasOpened = false;
};

/// One of an actor's script slots.
struct SlotInfo {
    /// Such as "@3". `get` and `set` take it in place of a component's.
    std::string name;
    std::string type;
    /// The owning component; empty for the actor.
    std::string owner;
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
    /// Only a Runtime can supply the argument.
    explicit World(std::unique_ptr<WorldImpl> impl);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// Runs one frame of `dt` seconds, up to an hour. If a plugin faults, the frame is finished
    /// without it, and the fault is the result. So, once, is a fault between frames or in another
    /// World whose plugin is still suspended. The frame has run all the same.
    /// Gameplay's requests to change level, save and quit are carried out before it returns.
    Status step(double dt);
    /// Those since the previous call. A replay has none.
    FlowEvents takeFlowEvents();
    /// How many frames have run, and the seconds of World time.
    std::uint64_t frame() const;
    double time() const;

    /// Adds a scene to what is there. If the scene has a mistake, nothing changes. What it says of
    /// an absent plugin's types is parked. While the Runtime watches, `applyChanges` applies the
    /// edits of the file.
    Status loadScene(const std::filesystem::path& file, SceneOptions options = {});
    /// The same from memory. `source` names it in messages.
    Status loadSceneText(std::string_view json, std::string_view source, SceneOptions options = {});
    /// Applies what has been edited in a loaded scene's file, or in its text, and leaves all else
    /// as the game has made it. If the scene has a mistake, nothing changes. Refused in a callback.
    Status reloadScene(std::string_view source);
    Status reloadSceneText(std::string_view json, std::string_view source);

    /// For an editor: replaces a loaded scene's file with a text that the World agrees with
    /// already, so nothing is applied. `actors` has the actor of each entry. The file is left alone
    /// if the text has a mistake, or if the file has edits that the World has not had.
    /// `children` has their descendants. If the new text lacks a comment of the old text, that is
    /// kept as FILE.bak, or as FILE.bak2 and so on if that is taken.
    Status saveScene(std::string_view source, std::string_view json,
                     const std::vector<GraftActor>& actors,
                     const std::vector<SceneChild>& children = {});
    /// Destroys what is left of the scenes that were loaded from that file or source.
    Status unloadScene(std::string_view source);

    /// These two are as gameplay's. `spawn` takes a prefab's name too.
    Result<GraftActor> spawn(const Spawn& spawn);
    Status destroy(GraftActor actor);
    /// Gives the original and each of its descendants, each with its copy.
    using Copies = std::vector<std::pair<GraftActor, GraftActor>>;
    Result<Copies> clone(GraftActor original, const Spawn& spawn = {});

    /// Each says that a peer has joined or left; at first there is only the local peer, zero. A
    /// peer gets each scene's player after the next frame, and loses it as it leaves. Refused in a
    /// callback.
    Status addPeer(std::uint64_t peer);
    Status removePeer(std::uint64_t peer);

    /// A living actor, by its handle in the form of `formatHandle` or else by its name.
    Result<GraftActor> find(std::string_view reference) const;
    /// Living actors, active or not: all of them, or those of one archetype or prefab.
    std::size_t count() const;
    Result<std::size_t> count(std::string_view archetype) const;

    /// Each sets a switch, and runs the hooks before it returns.
    Status setActive(GraftActor actor, bool active);
    Status setEnabled(GraftActor actor, std::string_view component, bool enabled);
    Status setPresented(std::string_view layer, bool presented);

    /// Their names in the order of their hooks. The texts last until the next reload.
    Result<std::vector<std::string_view>> components(GraftActor actor) const;
    /// In the order of their adding.
    Result<std::vector<SlotInfo>> slots(GraftActor actor) const;
    /// A component, or the part of it at a path such as "items[2].name".
    Result<Value> get(GraftActor actor, std::string_view component,
                      std::string_view path = {}) const;
    /// A notified write. It changes nothing unless all of `value` fits. Where a field refers to an
    /// actor, a string is taken as `find` takes it.
    Status set(GraftActor actor, std::string_view component, std::string_view path,
               const Value& value);
    /// With its default value.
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
    /// Deletes parked data for good: everything, one type, or one field of a type. It gives
    /// what it deleted, runs no hook, and is refused in a callback.
    Result<std::vector<Parked>> purge(std::string_view type = {}, std::string_view field = {});

    /// A digest of actors, values, time and all that waits; not of which handles and ids come next.
    /// It goes by names, so a change of layout alone leaves it as it is.
    std::uint64_t hash() const;

    /// Fails if writing the file would replace an input of the Runtime, a file that is reserved for
    /// another use, or a Graft file of another kind. `save` and `record` ask this themselves.
    Status checkOutput(const std::filesystem::path& file, FileUse use);
    /// The same, and then keeps the file for that use, for as long as the Runtime lasts.
    Status reserveFile(const std::filesystem::path& file, FileUse use);

    /// Whether a value may be half written: a plugin of the Runtime has faulted or memory has run
    /// out, and the World has not opened a save from before that since.
    bool hasFaulted() const;

    // The calls from here to `openRecording` are refused in a callback. See docs/saves.md.

    /// Writes all state: as JSON if the name ends in .json, and otherwise as a snapshot. If it
    /// fails, the file is as it was. With `hasFaulted`, the earlier save is kept as FILE.bak.
    Status save(const std::filesystem::path& file);
    /// The same into memory.
    Result<std::string> saveBytes(SaveFormat format);
    /// Replaces all state with a save's, in either format, by the rules of a reload. If it is
    /// refused, nothing changes. Otherwise the history is forgotten, and handles and pointers from
    /// before are void. Views stay good, and so do subscriptions that were made from outside
    /// callbacks.
    Report open(const std::filesystem::path& file, Force force = Force::no);
    /// The same from memory. `source` names it in messages.
    Report openBytes(std::string_view bytes, std::string_view source, Force force = Force::no);

    /// For an editor's undo: keeps the World as it is, with its scenes' texts. It shares what has
    /// not changed with the bookmarks before it, and must not outlive the World.
    Result<std::shared_ptr<const Bookmark>> bookmark();
    /// Goes back or forward to a bookmark of this World, also across reloads. It is refused if a
    /// value would be lost. The history is forgotten, and scenes go on following their files.
    Report returnTo(const Bookmark& bookmark);
    /// The first thing in which this World differs from another, which may be of another Runtime.
    Result<std::optional<Difference>> differenceFrom(World& first);

    /// From now on, keeps checkpoints and all that comes from outside.
    Status keepHistory(const HistoryOptions& options = {});
    /// How far it can go back and forward.
    HistoryStatus history() const;
    /// Goes back to just before the first of the last `frames` frames, with the input that this
    /// frame was about to get. The frames can then be replayed, until the next `step`. Pointers
    /// from before are void, and a handle means what it meant then.
    Result<Rewound> rewind(std::uint64_t frames, Force force = Force::no);
    /// For rollback netcode: goes back, and discards those frames with all of their input. Give
    /// each frame its input again and `step`; until the World has caught up, it is replaying. Where
    /// `rewind` would make a detour, this is refused and changes nothing.
    Result<Rewound> rollBack(std::uint64_t frames);
    /// Runs rewound frames again with their `dt` and input. It stops after a frame with a fault.
    Result<Replayed> replay(std::uint64_t frames = Replayed::all);

    /// Calls `callback` at the end of each restore: an `open`, a rewind or a rollback. It may read
    /// the World, and must not throw. It replaces the previous callback.
    Status onRestored(std::function<void()> callback);

    // These four run frames of the history again in a second World, and leave this World as it is.

    /// The latest change of a field, up to the present frame.
    Result<std::optional<PastChange>> who(const PastField& field, Break stop = Break::no);
    /// The field in each frame, also in the frames that a rewind has undone.
    Result<Plot> plot(const PastField& field);
    /// The first of those frames in which the field stood in that relation to `value`.
    Result<std::optional<std::uint64_t>> when(const PastField& field, Relation relation,
                                              const Value& value);
    /// What the running builds would have changed in the last `frames` frames before the latest
    /// reload, by the frame of the first difference.
    Result<std::vector<Impact>> impact(std::uint64_t frames = Replayed::all);

    /// For tests of a game: permutes the orders that are not promised. Until the next `open`,
    /// `differenceFrom` then passes over what only follows from those orders, such as which new
    /// actor got which handle. Refused with a history or a recording.
    Status shuffleOrders(std::uint64_t seed);

    /// Writes the World as it is, and then each frame and input as it comes, until the World ends
    /// or this is stopped. Stopping gives the first failure to write.
    Status record(const std::filesystem::path& file);
    Status stopRecording();
    /// Opens the beginning of such a file, and leaves the rest to `replay`.
    Report openRecording(const std::filesystem::path& file, Force force = Force::no);

    /// The view that gameplay has, for all that touches no value of a plugin's type: the clock,
    /// pools, clones, layers, contacts and animation events, and observers of whole actors.
    graft::World view() const;

    /// The typed view that a plugin has, for the engine's own linked plugin. If that is not loaded,
    /// the null World, whose calls fail.
    graft::World viewOf(std::string_view plugin) const;

private:
    friend class WorldImpl;

    std::unique_ptr<WorldImpl> impl_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
