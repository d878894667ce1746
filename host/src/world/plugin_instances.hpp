#pragma once

#include "invoke/context.hpp"
#include "invoke/observers.hpp"
#include "invoke/subsystem.hpp"
#include "storage/storage_migration.hpp"
#include "tick/systems.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// The builds of plugins that are in one World: how they enter, and how they leave.
class PluginInstances : public StateKind, Subsystem {
public:
    /// By rank.
    using Contexts = std::vector<Context*>;

    PluginInstances(const Subsystem& base, WorldState& world, const WorldTables& tables,
                    Observers& observers, Systems& systems)
        : Subsystem(base),
          world_(&world),
          tables_(&tables),
          observers_(&observers),
          systems_(&systems) {}

    /// Gives the engine a view of its own, which declares no types. `build` and `entry` stand for
    /// it.
    void addEngine(Build& build, const PluginEntry& entry);
    Context& engine() const { return *engine_; }
    bool hasEngine() const { return engine_ != nullptr && engine_->world != nullptr; }

    /// The contexts for `builds`, which are in load order. New builds get new ones.
    /// `emptiesTransients` is whether `noteEmptied` will have anything to note.
    Contexts prepare(std::span<Build* const> builds, bool emptiesTransients = false) const;

    /// Swaps `contexts` in, once the storage has its new catalog, and leaves the old ones in it.
    void commit(Contexts& contexts) noexcept;

    /// Has the next `retire` and `activate` notify the owners of these values, also unchanged
    /// builds. Components and scripts get `onReloaded`. A resource or a swarm has no such hook, so
    /// its plugin leaves and enters again.
    void noteEmptied(EmptiedTransients emptied) noexcept { emptied_ = std::move(emptied); }

    /// Unloads the old contexts that were replaced: `onUnload`, `cleanUp`, their
    /// observers.
    void retire(const Contexts& old);

    /// Lets the new builds enter: `setUp`, `onLoad`, `onFirstLoad`, and `onReloaded` for the
    /// values that were there before them. A build that faults in any of these enters anew when it
    /// is resumed.
    void activate();

    /// For a build that has missed things and cannot be replaced by a copy: unloads it as a
    /// restore does, and gives its values new Transients. The next `activate` lets it enter again.
    void restart(const Build& build);

    /// Around a restore in place. Only the plugins that may have worked something out from the
    /// World leave and enter: those with a Transient or an observer, and no `onRestoredInPlace`.
    /// The first gives whether any has left.
    bool leaveForRestore();
    void enterAfterRestore();
    /// The last step of any restore.
    void announceRestore();
    /// Call it when tables have ended.
    void forgetLookups() noexcept;

    /// For a World that is only there to be replaced by a restored one: no build enters.
    void keepOut() { keepsOut_ = true; }

    /// Unloads all builds, as the World ends.
    void leave();

    /// Unloads all builds, as a restored World is about to take this one's place. Subscriptions
    /// that were made from outside callbacks stay. It gives the engine's context, and then the
    /// plugins' contexts by rank.
    Contexts releaseContexts();
    /// Gives this World the contexts from `releaseContexts`. They have yet to be activated.
    void adoptContexts(Contexts contexts) noexcept;

    /// The plugins whose `onFirstLoad` this World has had.
    const std::set<std::string>& seen() const { return seen_; }
    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    /// Null if the plugin is not here.
    Context* find(std::string_view plugin) const;

private:
    struct ReloadedValue {
        GraftActor actor;
        Cell cell;
    };

    /// Chooses which of a leaving build's subscriptions end.
    using Cancel = void (Observers::*)(const Context&);

    Context& addContext(Build& build) const;
    void unload(Context& context, Cancel cancel);
    /// The owners of the resources and swarms among `emptied_`.
    std::set<PluginRank> findOwnersToNotify() const;
    void unloadAll(Cancel cancel);
    void renewTransients(PluginRank owner);
    void runInAll(GraftWorldMoment moment);
    /// Whether the build is about to enter, and is not one of `enteringAgain_`.
    bool isNew(const Context& context) const;
    std::vector<ReloadedValue> findReloadedValues() const;
    void run(Context& context, GraftWorldMoment moment);

    WorldState* world_;
    const WorldTables* tables_;
    Observers* observers_;
    Systems* systems_;
    Context* engine_ = nullptr;
    std::set<std::string> seen_;
    EmptiedTransients emptied_;
    /// The builds that have left only because of `emptied_`.
    std::set<const Context*> enteringAgain_;
    /// The builds that `leaveForRestore` has unloaded.
    std::vector<PluginRank> left_;
    bool keepsOut_ = false;
};

}  // namespace graft::host
