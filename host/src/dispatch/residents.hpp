#pragma once

#include "dispatch/context.hpp"
#include "dispatch/invoker.hpp"
#include "dispatch/observers.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// The builds of plugins that are in one World: how they enter, and how they leave.
class Residents {
public:
    /// By rank.
    using Contexts = std::vector<Context*>;

    Residents(Dispatcher& dispatcher, const GraftWorldApi& api, const Storage& storage,
              Invoker& invoker, Observers& observers)
        : dispatcher_(&dispatcher),
          api_(&api),
          storage_(&storage),
          invoker_(&invoker),
          observers_(&observers) {}

    /// The contexts for `builds`, which are in load order. New builds get new ones.
    Contexts prepare(std::span<Build* const> builds) const;

    /// Swaps `contexts` in, once the storage has its new catalog, and leaves the old ones in it.
    void commit(Contexts& contexts) noexcept;

    /// Sees off those of the old contexts that were replaced: `onUnload`, and then their observers.
    void retire(const Contexts& old);

    /// Welcomes the builds that are new: `onLoad`, `onFirstLoad`, and `onReloaded` for the values
    /// that were there before them.
    void activate();

    /// Null if the plugin is not here.
    Context* find(std::string_view plugin) const;

private:
    struct Survivor {
        GraftActor actor;
        Cell cell;
    };

    std::vector<Survivor> survivors() const;
    void run(Context& context, GraftWorldMoment moment);

    Dispatcher* dispatcher_;
    const GraftWorldApi* api_;
    const Storage* storage_;
    Invoker* invoker_;
    Observers* observers_;
    std::set<std::string> seen_;
};

}  // namespace graft::host
