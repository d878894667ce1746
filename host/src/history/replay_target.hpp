// What a history needs from the layers above it.
#pragma once

#include "checkpoint/world_copier.hpp"
#include "history/timeline.hpp"
#include "invoke/journal.hpp"
#include "save/all_differences.hpp"
#include "save/restoration.hpp"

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

    virtual void setReplaying(Replaying replaying) = 0;
    /// Sets the profiler of its Runtime, and gives the previous one.
    virtual Profiler* exchangeProfiler(Profiler* profiler) = 0;

    /// Neither checkpoint has a BuildSet. A copy must not outlive this World.
    virtual Result<Checkpoint> copy() = 0;
    virtual Result<Checkpoint> snapshot() const = 0;
    /// What WorldCopier offers beside `copy`.
    virtual WorldCopier& copier() = 0;
    virtual void prepareCopy(std::uint64_t framesLeft) = 0;

    /// Neither logs, and each changes nothing if it is refused. The first loads the standard
    /// plugins of the save. The second restores a copy of this World in place if it can; `present`
    /// may then spare it a copy of the World as it is.
    virtual Report restore(const SaveData& save, Loss loss) = 0;
    virtual Report restore(const Checkpoint& checkpoint, Loss loss, const Checkpoint* present) = 0;
    /// If a reload had just migrated `first`, `basis` is an earlier checkpoint, which has the types
    /// that its frames ran with. Otherwise `basis` is null.
    virtual Result<std::optional<Difference>> compareWith(const Checkpoint& first,
                                                          const Checkpoint* basis) = 0;
    /// Tells of each field in which this World differs from the checkpoint.
    virtual Status findDifferences(const Checkpoint& first, const DifferenceSink& sink) = 0;

    /// A second World that has restored the checkpoint under those builds, and replays silently.
    /// Wherever it can, it has a Runtime of its own. If the builds have a linked plugin or cannot
    /// run twice, it must end before the plugins next change.
    virtual Result<std::shared_ptr<ReplayWorld>> restoreBeside(
        const Checkpoint& checkpoint, const std::shared_ptr<const BuildSet>& builds) const = 0;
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
