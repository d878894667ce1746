// What a history needs from the layers above it.
#pragma once

#include "history/timeline.hpp"
#include "invoke/journal.hpp"
#include "save/restoration.hpp"
#include "save/value_arrays.hpp"

#include <graft/host/report.hpp>

namespace graft::host {

/// The World that a history belongs to.
class ReplayWorld {
public:
    virtual ~ReplayWorld() = default;

    virtual std::uint64_t frame() const = 0;
    virtual const Storage& storage() const = 0;
    /// Null ends the journaling. So does a restore.
    virtual void setJournal(Journal* journal) = 0;

    /// Runs a frame, or repeats an input. The journal records the input again.
    virtual Status play(const HistoryEvent& event) = 0;
    /// Carries out the requests for plugins that callbacks have made in the frame.
    virtual void afterFrame() = 0;
    /// Lets the resumed plugins enter the World. `restarted`, if not null, leaves and enters again.
    virtual void activatePlugins(const Build* restarted) = 0;

    /// The checkpoint has no BuildSet. Its bytes reuse the capacity of `memory`.
    virtual Result<Checkpoint> capture(Padding padding, std::string memory) const = 0;
    /// Neither logs, and each changes nothing if it is refused. The first loads the standard
    /// plugins of the save.
    virtual Report restore(const SaveData& save, Loss loss) = 0;
    virtual Report restore(const Checkpoint& checkpoint, Loss loss) = 0;
    /// If a reload had just migrated `first`, `basis` is an earlier checkpoint, which has the types
    /// that its frames ran with. Otherwise `basis` is null.
    virtual Result<std::optional<Difference>> compareWith(const Checkpoint& first,
                                                          const Checkpoint* basis) const = 0;

    /// A World in a silent Runtime of its own, which has the checkpoint's builds and has restored
    /// the checkpoint. The result keeps that Runtime alive. Null if any of this fails.
    virtual std::shared_ptr<ReplayWorld> restoreBeside(const Checkpoint& checkpoint) const = 0;
};

/// The plugins that run in that World.
class ReplayPlugins {
public:
    virtual ~ReplayPlugins() = default;

    virtual BuildSet buildSet() const = 0;
    /// Whether exactly these builds and assets run now, and the same builds are suspended.
    virtual bool isRunning(const BuildSet& builds) const = 0;
    /// Null if the plugin is not loaded.
    virtual Build* findBuild(std::string_view name) const = 0;
    /// Wakes a loaded plugin that is suspended, and logs nothing. This may replace its Build.
    virtual Report resume(std::string_view name) = 0;
};

}  // namespace graft::host
