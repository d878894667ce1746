#pragma once

#include "base/scoped_count.hpp"
#include "invoke/clock.hpp"
#include "invoke/context.hpp"
#include "invoke/environment.hpp"
#include "invoke/errors.hpp"
#include "storage/storage.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// Names a callback in a fault report or a zone.
struct Site {
    std::string_view callback;
    TypeIndex type = noType;
    GraftActor actor = 0;
};

/// Whether a callback that ends with this status is reported, and its plugin suspended.
constexpr bool isFault(GraftStatus status) {
    return status == GRAFT_ERROR_EXCEPTION || status == GRAFT_ERROR_FAULT;
}

/// Makes every call into gameplay code. It knows whether a callback is running, calls the profiler,
/// and turns a fault into a report and a suspended plugin.
class Invoker {
public:
    /// While one exists, whatever plugin code asks of the World counts as asked from a callback.
    class Scope : ScopedCount<unsigned> {
    public:
        explicit Scope(Invoker& invoker) : ScopedCount(invoker.scopes_) {}
    };

    /// A zone of the profiler, if there is one. Without a context it is a step of the frame.
    class ProfilerZone {
    public:
        ProfilerZone(const Invoker& invoker, const Context* context, const Site& site)
            : profiler_(invoker.environment_->profiler) {
            if (profiler_ != nullptr) {
                invoker.beginZone(context, site);
            }
        }
        ProfilerZone(const ProfilerZone&) = delete;
        ProfilerZone& operator=(const ProfilerZone&) = delete;
        ~ProfilerZone() {
            if (profiler_ != nullptr) {
                profiler_->end();
            }
        }

    private:
        Profiler* profiler_;
    };

    Invoker(Environment& environment, const Storage& storage, Errors& errors, const Clock& clock)
        : environment_(&environment), storage_(&storage), errors_(&errors), clock_(&clock) {}

    Environment& environment() const { return *environment_; }
    /// How many callbacks and Scopes are open.
    unsigned depth() const { return calls_ + scopes_; }
    bool inCallback() const { return depth() > 0; }

    /// The World counts as being in a frame for as long as the result exists.
    ScopedCount<unsigned> enterFrame() { return ScopedCount(frames_); }
    bool inFrame() const { return frames_ != 0; }

    /// The check before any call that runs hooks before it returns. Once a call has hit the limit,
    /// all calls fail until the outermost callback is reached again: hooks that each trigger two
    /// others would otherwise go on for 2^32 calls.
    GraftStatus checkDepth() { return isShallow() ? GRAFT_OK : checkUnwinding(); }
    /// Whether `checkDepth` is sure to pass.
    bool isShallow() const { return calls_ < maxDepth && !unwinding_; }

    /// `checkDepth`, and a check that the actor is alive.
    [[gnu::always_inline]] GraftStatus checkCall(GraftActor actor) {
        return storage_->actors().isAlive(actor) ? checkDepth()
                                                 : errors_->fail(GRAFT_ERROR_STALE_HANDLE);
    }

    /// By rank.
    const std::vector<Context*>& contexts() const { return contexts_; }
    void exchangeContexts(std::vector<Context*>& contexts) noexcept { contexts_.swap(contexts); }

    /// For a type that is not parked.
    Context& ownerOf(TypeIndex type) const {
        return *contexts_[storage_->catalog().type(type).owner];
    }
    Context& ownerOf(Cell cell) const { return *contexts_[cell.column().code().owner]; }
    bool allRun() const { return !guard().hasSuspended() || !hasSuspended(); }
    bool canRun(TypeIndex type) const {
        return !guard().hasSuspended() || !ownerOf(type).build->isSuspended();
    }

    /// The hooks that can concern the actor. A step of the lifecycle whose hook is not among them
    /// runs no plugin code, so nothing can tell how it is done. Where something may have to be
    /// passed over, this is all hooks.
    Hooks hooksOf(GraftActor actor) const {
        return allRun() ? storage_->hooksOf(actor) : Hooks().set();
    }

    /// Runs `call(GraftWorld*)`, which enters the plugin. A suspended plugin is passed over.
    template <class Call>
    GraftStatus invoke(Context& context, const Site& site, Call call) {
        return invokeLazily(
            context, [&] { return site; }, call);
    }

    /// `invoke` that calls `siteOf()` only if the guard, the profiler or a fault needs the site.
    template <class SiteOf, class Call>
    GraftStatus invokeLazily(Context& context, SiteOf siteOf, Call call) {
        if (context.build->isSuspended()) {
            return GRAFT_OK;
        }
        const ScopedCount running(calls_);
        if (environment_->profiler != nullptr || guard().isOn()) {
            return invokeWatched(context, siteOf(), call);
        }
        const GraftStatus status = call(&context);
        if (isFault(status)) [[unlikely]] {
            suspend(context, siteOf(), Incident());
        }
        return status;
    }

    /// Runs a hook, if the component or script has it. `Event` must be that hook's.
    template <class Event = GraftEvent>
    GraftStatus call(Hook hook, GraftActor actor, Cell cell, Event event = {}) {
        using Function = GraftStatus (*)(GraftWorld*, GraftActor, void*, const Event*);
        const Column::Code& code = cell.column().code();
        const auto function = code.behaviour->function<Function>(hook);
        if (function == nullptr) {
            return GRAFT_OK;
        }
        event.structSize = sizeof(event);
        return invokeLazily(
            *contexts_[code.owner],
            [=] {
                return Site{hookNames[indexOf(hook)], cell.type(), actor};
            },
            [function, actor, value = cell.value(), &event](GraftWorld* world) {
                return function(world, actor, value, &event);
            });
    }

    /// Asks the type's `validate` hook about a value that the actor has, or is about to have.
    Status validate(GraftActor actor, TypeIndex type, const void* value) {
        return storage_->catalog().type(type).behaviour->hooks[indexOf(Hook::validate)]
                   ? askToValidate(actor, type, value)
                   : Status();
    }

    /// Calls `step(Cell)` for the actor's components while it is alive. Components of a suspended
    /// plugin are skipped, and catch up later.
    template <class Step>
    void forEachRunnable(GraftActor actor, Step step) const {
        if (storage_->actors().isAlive(actor)) {
            storage_->forEachComponent(actor, [this, actor, step](Cell cell) {
                if (!storage_->actors()[actor].dying && canRun(cell.type())) {
                    step(cell);
                }
            });
        }
    }

    /// `forEachRunnable` with `step(Slot, Cell)`, for the actor's slots up to `newest`.
    template <class Step>
    void forEachRunnableSlot(GraftActor actor, GraftSlot newest, Step step) const {
        if (newest != 0 && storage_->actors().isAlive(actor)) {
            storage_->forEachSlot(
                actor, newest, [this, actor, step](const Slots::Slot& slot, Cell cell) {
                    if (!slot.removed && !storage_->actors()[actor].dying && canRun(cell.type())) {
                        step(slot, cell);
                    }
                });
        }
    }

    /// Keeps the reason that the running callback gives for its failure.
    void noteReason(std::string_view reason) { reason_ = reason; }
    std::string takeReason() { return std::exchange(reason_, {}); }

    /// Reports a fault, unless the plugin is suspended already. An exception gets the reason that
    /// was noted.
    [[gnu::cold]] void suspend(Context& context, const Site& site, const Incident& incident);

    /// Reports crashes in value operations since this was last called, as having concerned `actor`.
    void collectCrashes(GraftActor actor = 0) {
        if (guard().hasCrashes()) {
            reportCrashes(actor);
        }
    }

    /// Whether the policy pauses the World, because a plugin is suspended.
    bool pausesWorld() const;

    /// The first fault since this was last called.
    std::optional<Error> takeFault() { return std::exchange(fault_, std::nullopt); }

    /// Gives `frame` if it failed. Otherwise gives the faults from outside the frame that `step`
    /// has not reported yet. `reported` is the World's count of reported faults.
    Status addSuspensions(Status frame, std::uint64_t& reported) const;

    CallName nameOf(const Site& site) const {
        return {site.callback, site.type != noType
                                   ? std::string_view(storage_->catalog().type(site.type).name)
                                   : std::string_view()};
    }

private:
    static constexpr unsigned maxDepth = 32;

    const FaultGuard& guard() const { return environment_->faults.guard(); }
    bool hasSuspended() const;

    template <class Call>
    [[gnu::noinline]] GraftStatus invokeWatched(Context& context, const Site& site, Call call) {
        const ProfilerZone measured(*this, &context, site);
        Incident incident;
        const GraftStatus status = context.build->run(
            incident, [&] { return call(&context); }, nameOf(site));
        if (isFault(status)) {
            suspend(context, site, incident);
        }
        return status;
    }

    GraftStatus checkUnwinding();
    void reportCrashes(GraftActor actor);
    Status askToValidate(GraftActor actor, TypeIndex type, const void* value);
    void keepFirst(std::optional<Error> fault) { fault_ = fault_ ? fault_ : std::move(fault); }
    void beginZone(const Context* context, const Site& site) const;

    Environment* environment_;
    const Storage* storage_;
    Errors* errors_;
    const Clock* clock_;
    std::vector<Context*> contexts_;
    unsigned calls_ = 0;
    unsigned scopes_ = 0;
    unsigned frames_ = 0;
    bool unwinding_ = false;
    bool warnedOfDepth_ = false;
    std::string reason_;
    std::optional<Error> fault_;
};

}  // namespace graft::host
