#pragma once

#include "dispatch/context.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/part.hpp"
#include "dispatch/systems.hpp"
#include "world/storage_migration.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// The builds of plugins that are in one World: how they enter, and how they leave.
class Residents : Part {
public:
    /// By rank.
    using Contexts = std::vector<Context*>;

    Residents(const Part& part, Dispatcher& dispatcher, const GraftWorldApi& api,
              Observers& observers, Systems& systems)
        : Part(part),
          dispatcher_(&dispatcher),
          api_(&api),
          observers_(&observers),
          systems_(&systems) {}

    /// Gives the engine a view of its own, which declares no types. `build` and `entry` stand for
    /// it.
    void admitEngine(Build& build, const PluginEntry& entry);
    Context& engine() const { return *engine_; }

    /// The contexts for `builds`, which are in load order. New builds get new ones.
    Contexts prepare(std::span<Build* const> builds) const;

    /// Swaps `contexts` in, once the storage has its new catalog, and leaves the old ones in it.
    void commit(Contexts& contexts) noexcept;

    /// Has the next `retire` and `activate` tell the owners of these values, also those that stay.
    /// Components and scripts get `onReloaded`. A resource or a swarm has no such hook, so its
    /// plugin leaves and enters again.
    void noteEmptied(EmptiedTransients emptied) noexcept { emptied_ = std::move(emptied); }

    /// Sees off those of the old contexts that were replaced: `onUnload`, `cleanUp`, their
    /// observers.
    void retire(const Contexts& old);

    /// Welcomes the builds that are new: `setUp`, `onLoad`, `onFirstLoad`, and `onReloaded` for the
    /// values that were there before them. One that faults in any of these enters anew when it
    /// wakes.
    void activate();

    /// For a build that has missed things and cannot be replaced by a copy: sees it off as a
    /// restore does, and gives its values new Transients. The next `activate` welcomes it again.
    void restart(const Build& build);

    /// For a World that is only there to be replaced by a restored one: nobody is welcomed.
    void keepOut() { keepsOut_ = true; }

    /// Sees off all builds, as the World ends.
    void leave();

    /// Sees off all builds, as a restored World is about to take this one's place. Subscriptions
    /// that were made from outside callbacks stay. It gives the engine's context, and then those by
    /// rank.
    Contexts moveOut();
    /// Gives this World those contexts. They have yet to be activated.
    void moveIn(Contexts contexts) noexcept;

    /// The plugins whose `onFirstLoad` this World has had.
    const std::set<std::string>& seen() const { return seen_; }
    void markSeen(std::string plugin) { seen_.insert(std::move(plugin)); }

    /// Null if the plugin is not here.
    Context* find(std::string_view plugin) const;

private:
    struct Survivor {
        GraftActor actor;
        Cell cell;
    };

    Context& addContext(Build& build) const;
    void seeOff(Context& context, bool forGood = true);
    bool hasToEnterAgain(const Context& context) const;
    void seeOffAll(bool forGood);
    void renewTransients(PluginRank owner);
    std::vector<Survivor> survivors() const;
    void run(Context& context, GraftWorldMoment moment);

    Dispatcher* dispatcher_;
    const GraftWorldApi* api_;
    Observers* observers_;
    Systems* systems_;
    Context* engine_ = nullptr;
    std::set<std::string> seen_;
    EmptiedTransients emptied_;
    /// Those that have left for that reason alone.
    Contexts enteringAgain_;
    bool keepsOut_ = false;
};

}  // namespace graft::host
