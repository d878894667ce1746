#pragma once

#include "dispatch/context.hpp"
#include "dispatch/errors.hpp"
#include "world/storage.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// Names a callback in a fault report.
struct Site {
    std::string_view callback;
    TypeIndex type = noType;
    GraftActor actor = 0;
};

/// The one door into gameplay code. It knows whether a callback is running, and turns a fault into
/// a report and a suspended plugin.
class Invoker {
public:
    /// While one exists, whatever plugin code asks of the World counts as asked from a callback.
    class Scope {
    public:
        explicit Scope(Invoker& invoker) : depth_(&invoker.depth_) { ++*depth_; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { --*depth_; }

    private:
        unsigned* depth_;
    };

    Invoker(const Storage& storage, Errors& errors) : storage_(&storage), errors_(&errors) {}

    bool inCallback() const { return depth_ > 0; }

    /// The check before any call that runs hooks before it returns.
    GraftStatus checkDepth() const;

    /// The same, and that the actor is alive.
    GraftStatus checkCall(GraftActor actor) const;

    /// By rank.
    const std::vector<Context*>& contexts() const { return contexts_; }
    void exchangeContexts(std::vector<Context*>& contexts) noexcept { contexts_.swap(contexts); }

    /// For a type that is not parked.
    Context& ownerOf(TypeIndex type) const {
        return *contexts_[storage_->catalog().type(type).owner];
    }
    bool canRun(TypeIndex type) const { return !ownerOf(type).build->suspended; }

    /// Runs `call(GraftWorld*)`, which enters the plugin. A suspended plugin is passed over.
    template <class Call>
    GraftStatus invoke(Context& context, const Site& site, Call call) {
        if (context.build->suspended) {
            return GRAFT_OK;
        }
        const Scope scope(*this);
        const GraftStatus status = call(&context);
        if (status == GRAFT_ERROR_EXCEPTION) {
            suspend(context, site);
        }
        return status;
    }

    /// Runs a hook whose event has no data, if the component has it.
    GraftStatus call(Hook hook, GraftActor actor, Cell cell) {
        const GraftHook function =
            storage_->catalog().type(cell.type()).component->plainHooks[indexOf(hook)];
        const GraftEvent event{sizeof(GraftEvent)};
        return function != nullptr ? call(hook, actor, cell, function, event) : GRAFT_OK;
    }

    template <class Function, class Event>
    GraftStatus call(Hook hook, GraftActor actor, Cell cell, Function function,
                     const Event& event) {
        return invoke(
            ownerOf(cell.type()), {hookNames[indexOf(hook)], cell.type(), actor},
            [&](GraftWorld* world) { return function(world, actor, cell.value(), &event); });
    }

    /// Calls `step(Cell)` for the actor's components while it is alive. Those of a suspended plugin
    /// are passed over, and catch up later.
    template <class Step>
    void forEachRunnable(GraftActor actor, Step step) const {
        if (storage_->actors().isAlive(actor)) {
            storage_->forEachComponent(actor, [&](Cell cell) {
                if (!storage_->actors()[actor].dying && canRun(cell.type())) {
                    step(cell);
                }
            });
        }
    }

    /// Keeps the reason that the running callback gives for its failure.
    void noteReason(std::string_view reason) { reason_ = reason; }
    std::string takeReason() { return std::exchange(reason_, {}); }

    /// The first fault since this was last called.
    std::optional<Error> takeFault() { return std::exchange(fault_, std::nullopt); }

private:
    void suspend(Context& context, const Site& site);

    const Storage* storage_;
    Errors* errors_;
    std::vector<Context*> contexts_;
    unsigned depth_ = 0;
    std::string reason_;
    std::optional<Error> fault_;
};

}  // namespace graft::host
