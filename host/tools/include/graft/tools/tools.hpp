// The console, building on save and the link, for any engine. See docs/tools.md.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/runtime.hpp>
#include <graft/tools/build.hpp>
#include <graft/tools/channel.hpp>
#include <graft/tools/command.hpp>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

namespace graft::tools {

/// How the command `play` starts the game anew, in a second World.
struct PlayOptions {
    enum class Start {
        scenes,  ///< From the World's scenes.
        save,    ///< From the World as `useWorld` finds it, which a save has made.
        copy     ///< From a copy of the World as it is then.
    };
    Start start = Start::scenes;
    /// That of the first World.
    std::uint64_t seed = 0;
    /// The engine runs frames in Play alone, so that Edit stays as the level begins.
    bool editIsStill = false;
};

struct WorldSetup {
    /// What `rewind` and `who` can reach. A World that keeps a history already is left as it is.
    host::HistoryOptions history{.frames = 1800};
    /// The history begins only when a first client attaches, and so costs nothing until then.
    bool historyWaitsForClient = false;
    /// The length of a frame for the command `step`, until `Tools::step` gives another.
    double dt = 1.0 / 60;
    /// For the scenes that commands load.
    host::SceneOptions scenes{};
    /// A file in which a JSON Schema of scenes is kept up to date.
    std::optional<std::filesystem::path> schema{};
    /// Whether the log warns of edits that `savescene` has not written, as the tools or the World
    /// end. A World that ends then also keeps them beside their scene, as FILE.unsaved.
    bool warnsOfUnsavedEdits = true;
    /// Empty means that `play` is refused. An engine that allows it has to draw `Tools::world`.
    std::optional<PlayOptions> play{};
};

/// The tools of one Runtime. Every call belongs on its game thread, between frames. Either of the
/// two may be destroyed first. A call that gives a Status has also logged its failure.
class Tools {
public:
    /// It keeps the log from now on, so make it before plugins are loaded. `interrupt` is a flag
    /// that ends a long command, and must outlive the Tools.
    explicit Tools(host::Runtime& runtime, const std::atomic<bool>* interrupt = nullptr);
    Tools(const Tools&) = delete;
    Tools& operator=(const Tools&) = delete;
    ~Tools();

    /// Chooses the World that commands act on, until the next call or the World's end. It ends
    /// Play. A World keeps its unsaved edits while another is chosen, and a hold stays.
    host::Status useWorld(host::World& world, const WorldSetup& setup = {});

    /// Runs a command whenever a source is saved, and has the Runtime watch for its plugins.
    host::Status buildOnSave(BuildOptions options);

    /// Serves the console at a local socket, or on Windows at a named pipe, to this user alone.
    host::Status listen(const std::filesystem::path& path);

    /// Fails if the usage is malformed, or if its name is taken.
    host::Status addCommand(Command command);

    /// Call it once in each turn of the loop, also while the game is held. It takes the place of
    /// `Runtime::applyChanges`, and answers the clients for a short time.
    host::Report update();

    /// Takes the place of `World::step`. It runs no frame while the game is held. After a rewind it
    /// replays the next frame, until something is edited.
    host::Status step(double dt);

    /// For a loop with time to spare: sleeps, and answers each client as soon as it asks.
    void sleepUntil(std::chrono::steady_clock::time_point time);

    /// The World of `useWorld`, or that of Play. Null if there is none.
    host::World* world() const;

    /// Whether the next `step` runs a new frame. Write input only then: a write ends a replay.
    bool isLive() const { return !isHeld() && !isReplaying(); }
    bool isHeld() const;
    bool isReplaying() const;
    bool isPlay() const;

    /// Takes the place of `World::takeFlowEvents`.
    host::FlowEvents takeFlowEvents();

    /// Whether a frame that `step` replayed has differed from its first run.
    bool hasDiverged() const;

    /// Whether `savescene` has anything to write.
    bool hasUnsavedEdits() const;

    /// Runs one line of the console.
    Reply run(std::string_view line);

    /// A handle as commands take and give it.
    std::string handleOf(GraftActor actor) const;

    /// A client in this process, such as the panels. Its lines run as they are sent.
    std::unique_ptr<Channel> connect();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace graft::tools

#include <graft/restore_macros.h>
