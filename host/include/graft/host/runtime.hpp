#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/plugin.h>
#include <graft/host/executor.hpp>
#include <graft/host/fault.hpp>
#include <graft/host/log.hpp>
#include <graft/host/plugin_info.hpp>
#include <graft/host/profiler.hpp>
#include <graft/host/report.hpp>
#include <graft/host/result.hpp>
#include <graft/host/runtime_observer.hpp>
#include <graft/host/save_slots.hpp>
#include <graft/host/script_limits.hpp>
#include <graft/host/world.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// What the pointers point to must outlive the Runtime.
struct RuntimeOptions {
    /// Empty means `standardErrorSink()`.
    LogSink log{};
    /// Where the folder for private copies of plugins is made. It must allow execution. Empty means
    /// the system's folder for temporary files, or the user's cache if that one forbids execution.
    std::filesystem::path temporaryDirectory{};
    /// Runs parallel components. Null means `makeThreadPool(workers)`.
    Executor* executor = nullptr;
    /// For that default. Zero means one for each core, which all such Runtimes share. Any other
    /// number is of threads of its own, and more than 256 mean 256.
    unsigned workers = 0;
    /// Gives the Worlds their storage, on the game thread: actors, components, swarms, payloads,
    /// names, timers and contacts. Descriptions, queues and plugins' own containers use the global
    /// heap.
    std::pmr::memory_resource* memory = nullptr;
    /// Null for none.
    Profiler* profiler = nullptr;
    FaultOptions faults{};
    /// Each new build is first opened in a probe process, which gets this many seconds. Zero means
    /// no probe, so that a crash in a static initialiser ends the program.
    double probeLimit = 5;

    /// Where assets are looked for: here, then beside the scenes that have been loaded, and then in
    /// the directories of plugins.
    std::vector<std::filesystem::path> assetDirectories{};

    /// Where the standard plugins are, each in a file of its own name. Each loads when a plugin
    /// depends on it, a scene names one of its types, a save has had it, or `load` asks for it.
    std::filesystem::path standardDirectory{};

    /// Opens plugin files where they are, and writes no private copies. They then cannot be
    /// reloaded, and must not change while they run. Runtimes that load one file share its statics.
    bool inPlace = false;

    ScriptLimits scriptLimits{};
    /// Where gameplay's save slots live: in this folder, which is made when it is first needed, or
    /// else in `saveSlots`. With neither, gameplay cannot save.
    std::filesystem::path saveDirectory{};
    SaveSlots* saveSlots = nullptr;
};

/// The same options for a finished game: in place, with no probe and no guard.
RuntimeOptions forShipping(RuntimeOptions options = {});

/// The plugins that `graft_link_plugins` has linked into this program, which also defines this.
std::vector<GraftPlugin> staticPlugins();

struct WorldOptions {
    /// Of its random numbers.
    std::uint64_t seed = 0;
};

/// What an engine embeds: a set of plugins, and any number of Worlds that they run in.
///
/// Every call belongs on the game thread, which at first is the thread that made the Runtime. Calls
/// that can fail check the thread. A call that gives a Report has logged it too. Asked from a
/// callback, such a call is deferred to the end of the frame. Runtimes share no state, and may
/// run on different threads; see docs/servers.md.
class Runtime {
public:
    /// Whether the plugins that depend on one are unloaded with it.
    enum class Cascade { no, yes };

    explicit Runtime(RuntimeOptions options = {});
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    /// Ends the Worlds, and then the plugins. Their code stays mapped until a later Runtime finds
    /// it unused. A host that is in a shared library unmaps it now, so that the library can be
    /// closed.
    ~Runtime();

    /// Makes the calling thread the game thread. The previous one must be done with its calls.
    Status adoptThread();

    /// Fails on another thread, and in a callback. `what` begins the message, as in "it can be
    /// set".
    Status checkBetweenFrames(std::string_view what) const;

    /// Null for none. Refused in a callback.
    Status setProfiler(Profiler* profiler);
    Profiler* profiler() const;

    /// Remove an observer before it is destroyed, unless the Runtime has ended by then.
    void addObserver(RuntimeObserver& observer);
    void removeObserver(RuntimeObserver& observer);

    /// Writes to the log, as the host does.
    void log(const LogEntry& entry);

    /// It lasts until `endWorld`, or as long as the Runtime.
    World& createWorld(WorldOptions options = {});
    /// These make one as `World::open` or `World::openRecording` would leave it, with no
    /// `onFirstLoad` of a new game before that. They are refused in a callback.
    Result<World*> openWorld(const std::filesystem::path& save, Force force = Force::no);
    Result<World*> openWorld(std::string_view bytes, std::string_view source,
                             Force force = Force::no);
    Result<World*> openRecordedWorld(const std::filesystem::path& recording,
                                     Force force = Force::no);
    /// The same with all the state of another.
    Result<World*> copyWorld(World& original);
    /// Tears down its actors. Refused in a callback.
    Status endWorld(World& world);

    /// Loads the plugins in these directories, in the order of their dependencies. A refused
    /// plugin is left out, and the others load. If a directory cannot be read, nothing loads.
    Report loadDirectories(const std::vector<std::filesystem::path>& directories);

    /// Loads an unloaded plugin by its name, or a file by its name or path. Parked data returns.
    Report load(std::string_view plugin, Force force = Force::no);

    /// Adds a plugin that is part of the program, such as the engine's own; see `makePlugin`.
    Report link(const GraftPlugin& plugin);
    /// The same for several, in the order of their dependencies: all of them or none.
    Report link(std::span<const GraftPlugin> plugins);

    /// Reloads the named plugins, changed or not; or with no names, takes all changed and new
    /// files, assets too. It applies to all of them or to none. It waits for their copies and
    /// probes, as the loads do; `watch` takes that off the game thread.
    Report reload(const std::vector<std::string>& plugins = {}, Force force = Force::no);

    /// Unloads a plugin and parks its data. Its file is then ignored until `load`.
    Report unload(std::string_view plugin, Cascade cascade = Cascade::no);

    /// Wakes a plugin that a fault has suspended, by reloading a fresh copy of the build that ran.
    /// A linked or in-place plugin keeps its statics, and leaves and enters each World.
    Report resume(std::string_view plugin);

    /// Makes an asset's name stand for these bytes, whatever file there is. Refused in a callback.
    Status setAsset(std::string_view name, std::string bytes);

    /// The file that an asset's name stands for, for a renderer's images and sounds.
    Result<std::filesystem::path> findAsset(std::string_view name) const;

    /// From now on, watches the directories and prepares finished builds. That happens on threads
    /// that all Runtimes of the process share, and that end with the last of them.
    void watch();
    /// Applies the builds that the watcher has prepared, and the edits of scene files and assets.
    /// Call it between frames. A refused build holds up no other, and is tried again with the next.
    Report applyChanges();
    /// Says that a build is running or has failed. `applyChanges` and `reload` then hold back a
    /// changed library of the project, since the plugins that link it may not have been rebuilt for
    /// it.
    void holdLibraries(bool holds);

    /// The report of the latest call above that applied or refused anything, even if deferred.
    const Report& lastReport() const;

    /// Running plugins in load order, then unloaded ones.
    std::vector<PluginStatus> plugins() const;

    /// Opens a plugin file, and lets it describe itself. It enters no World, and needs no
    /// dependency.
    Result<PluginContents> inspect(const std::filesystem::path& file);

    /// The plan of a reload from one plugin file to another, or from all that are in one directory
    /// to those in another. A file is judged alone, as if its dependencies were met. If `before` is
    /// a save, it is what opening that would do. It logs nothing, and touches no World.
    Report check(const std::filesystem::path& before, const std::filesystem::path& after);

private:
    class State;

    std::unique_ptr<State> state_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
