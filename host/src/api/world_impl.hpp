#pragma once

#include "base/search_stop.hpp"
#include "history/history.hpp"
#include "reload/running_plugins.hpp"
#include "scene/scene_files.hpp"
#include "scene/slot_scenes.hpp"

#include <graft/host/runtime.hpp>

namespace graft::host {

class OutputFiles;

/// What a World needs of its Runtime.
struct WorldHost {
    Environment* environment;
    RunningPlugins* plugins;
    OutputFiles* outputs;
    PluginSource source;
    std::function<void()> afterFrame;
    /// For `restoreBeside`: the options of its Runtime, how that takes a linked plugin of another,
    /// and a World of this Runtime that ends with its last owner.
    RuntimeOptions replayOptions;
    std::function<Report(const Module&)> borrow;
    std::function<std::shared_ptr<World>()> addPassingWorld;
    /// As in RuntimeOptions.
    std::filesystem::path saveDirectory;
    SaveSlots* saveSlots;
    const std::vector<RuntimeObserver*>* observers;

    template <class Notice>
    void tellObservers(Notice notice, World& world) const {
        for (RuntimeObserver* observer : *observers) {
            (observer->*notice)(world);
        }
    }
};

/// Points to the WorldState of a public World, and replaces it at a restore.
class RestorableWorld final : public ReplayWorld {
public:
    /// No plugin enters the new WorldState before `start` or a restore.
    RestorableWorld(const WorldImpl& owner, const WorldHost& host)
        : owner_(&owner), host_(&host), state_(&host.plugins->addWorld()) {}

    void start(std::uint64_t seed);
    /// For a World that only exists to be restored: a reload meanwhile lets no plugin enter it.
    void keepPluginsOut();
    WorldState& state() const { return *state_; }

    std::uint64_t frame() const override;
    const Storage& storage() const override;
    void setJournal(Journal* journal) override;
    Status play(const HistoryEvent& event) override;
    void afterFrame() override { host_->afterFrame(); }
    void activatePlugins(const Build* restarted) override;
    void setReplaying(Replaying replaying) override;
    Profiler* exchangeProfiler(Profiler* profiler) override {
        return std::exchange(host_->environment->profiler, profiler);
    }
    Result<Checkpoint> copy() override;
    Result<Checkpoint> snapshot() const override;
    WorldCopier& copier() override { return copier_; }
    void prepareCopy(std::uint64_t framesLeft) override { copier_.prepare(*state_, framesLeft); }
    Report restore(const SaveData& save, Loss loss) override;
    Report restore(const Checkpoint& checkpoint, Loss loss, const Checkpoint* present) override;
    Result<std::optional<Difference>> compareWith(const Checkpoint& first,
                                                  const Checkpoint* basis) override;
    Status findDifferences(const Checkpoint& first, const DifferenceSink& sink) override;
    Result<std::shared_ptr<ReplayWorld>> restoreBeside(
        const Checkpoint& checkpoint, const std::shared_ptr<const BuildSet>& builds) const override;

    void onRestored(std::function<void()> callback) { onRestored_ = std::move(callback); }

private:
    /// If `missing` is not null and the save has had a standard plugin that is not loaded, this
    /// only fills `missing`.
    Report restore(const SaveData& save, Loss loss,
                   const std::map<Scenes::SceneId, Scenes::Scene>& scenes,
                   std::set<std::string>* missing);
    /// Nothing if the World has to be built anew instead.
    std::optional<Report> restoreInPlace(const WorldCopy& wanted, const Checkpoint* present);
    void announceRestore();
    /// The checkpoint's snapshot, or one that is made of its copy and kept in `made`.
    Result<const Snapshot*> snapshotIn(const Checkpoint& checkpoint, Snapshot& made) const;
    /// True only if the World equals the checkpoint. It is quick, but may miss that they are equal.
    bool hasBytesOf(const Checkpoint& checkpoint);
    Status restoreAside(const Checkpoint& checkpoint, Restoration& restoration) const;
    /// A World with no plugin in it yet, in a Runtime that has those builds.
    Result<std::shared_ptr<RestorableWorld>> addWorldFor(
        const std::shared_ptr<const BuildSet>& builds) const;

    const WorldImpl* owner_;
    const WorldHost* host_;
    WorldState* state_;
    WorldCopier copier_;
    std::function<void()> onRestored_;
};

/// The parts of a public World. Only the public classes use it, to find the part that does
/// the work. It has no virtual function, since its SearchStop has to come first in memory.
class WorldImpl : SearchStop {
public:
    explicit WorldImpl(const WorldHost& host) : host_(&host) {}

    static WorldImpl& of(const World& world) { return *world.impl_; }

    const WorldHost& host() const { return *host_; }
    /// Unique in the process. An address could be that of an earlier World.
    std::uint64_t number() const { return number_; }
    /// A restore replaces it.
    WorldState& world() const { return restorable_.state(); }
    RestorableWorld& restorable() { return restorable_; }
    History& history() { return history_; }

    SceneFiles sceneFiles() const;
    /// What a Survey reads.
    struct Contents {
        const Storage& storage;
        const Prefabs& prefabs;
        const Scenes& scenes;
    };
    Contents contents() const;

    /// How many of the Runtime's faults had happened by the end of the latest `World::step`.
    std::uint64_t& faultsReported() { return faultsReported_; }
    /// How many faults came before the undamaged save that the World was opened from. Without such
    /// a save it is zero, since a copy of a World has all of the original's damage.
    std::uint64_t& faultsBeforeOpen() { return faultsBeforeOpen_; }
    FlowEvents& flowEvents() { return flowEvents_; }
    SlotScenes& slotScenes() { return slotScenes_; }

private:
    static inline std::atomic<std::uint64_t> worldsSoFar = 0;

    std::uint64_t number_ = ++worldsSoFar;
    const WorldHost* host_;
    RestorableWorld restorable_{*this, *host_};
    History history_{restorable_, *host_->plugins, *host_->environment};
    std::uint64_t faultsReported_ = 0;
    std::uint64_t faultsBeforeOpen_ = 0;
    FlowEvents flowEvents_;
    SlotScenes slotScenes_;
};

constexpr Loss lossUnder(Force force) {
    return force == Force::yes ? Loss::reset : Loss::refuse;
}

}  // namespace graft::host
