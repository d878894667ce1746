#pragma once

#include "modules/installation.hpp"
#include "persist/restoration.hpp"
#include "persist/timeline.hpp"
#include "persist/value_arrays.hpp"

#include <graft/host/runtime.hpp>

namespace graft::host {

class History;
class Outputs;

/// What stands behind a public World: the Dispatcher that it now is, which a restore replaces, and
/// its history. All but `world` and `step` are for between frames.
class WorldHome {
public:
    /// What it needs of its Runtime.
    struct Host {
        Installation* installation;
        Outputs* outputs;
        std::function<void()> afterFrame;
        /// Whether any of these names is that of a standard plugin that is yet to be loaded; and
        /// the request to load those, now or after the frame.
        std::function<bool(const std::set<std::string>&)> isLacking;
        std::function<void(const std::set<std::string>&)> supply;
        /// For a second Runtime, in which earlier builds run.
        RuntimeOptions options;
        std::filesystem::path standardDirectory;
    };

    /// No plugin has entered `world` yet, unless its caller has seen to that.
    WorldHome(const Host& host, Dispatcher& world);
    WorldHome(const WorldHome&) = delete;
    WorldHome& operator=(const WorldHome&) = delete;
    ~WorldHome();

    static WorldHome& of(const World& world) { return *world.home_; }

    const Host& host() const { return *host_; }
    Dispatcher& world() const { return *world_; }
    History& history() const { return *history_; }
    void log(LogLevel level, std::string_view text) const {
        world_->environment().logger.write(level, text);
    }

    /// It has no cast. `memory` is reused.
    Result<Checkpoint> capture(Padding padding = Padding::kept, std::string memory = {}) const;

    /// All or nothing. Neither logs, or tells the history.
    Report restore(const SaveData& save, Loss loss);
    Report restore(const Checkpoint& checkpoint, Loss loss);

    /// With the checkpoint as the first of the two. If a reload had just migrated it, `basis` is an
    /// earlier one, which tells what its frames were run with.
    Result<std::optional<Difference>> compareWith(const Checkpoint& checkpoint,
                                                  const Checkpoint* basis = nullptr) const;

private:
    /// With `lacking`, it only fills that if the save has had a standard plugin that is not loaded.
    Report restore(const SaveData& save, Loss loss,
                   const std::map<Scenes::SceneId, Scenes::Scene>& scenes,
                   std::set<std::string>* lacking);

    const Host* host_;
    Dispatcher* world_;
    std::unique_ptr<History> history_;
};

Report refusedFor(Error error);

constexpr Loss lossUnder(Force force) {
    return force == Force::yes ? Loss::reset : Loss::refuse;
}

}  // namespace graft::host
