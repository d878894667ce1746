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
        [[gnu::always_inline]] ProfilerZone(const Invoker& invoker, const Context* context,
                                            const Site& site)
            : profiler_(invoker.environment_->profiler) {
            if (profiler_ != nullptr) [[unlikely]] {
                invoker.beginZone(context, site);
            }
        }
        ProfilerZone(const ProfilerZone&) = delete;
        ProfilerZone& operator=(const ProfilerZone&) = delete;
        [[gnu::always_inline]] ~ProfilerZone() {
            if (profiler_ != nullptr) [[unlikely]] {
                profiler_->end();
            }
        }

    private:
        Profiler* profiler_;
    };

    /// Settles how plugins are entered, once for all the calls that are made while it exists.
    class Series {
    public:
        explicit Series(Invoker& invoker);
        Series(const Series&) = delete;
        Series& operator=(const Series&) = delete;
        ~Series();

    private:
        Invoker* invoker_;
        GuardScope guarded_;
        bool isOutermost_;
    };

    /// The World is in a frame for as long as this exists.
    class Frame {
    public:
        explicit Frame(Invoker& invoker) : invoker_(&invoker), series_(invoker) {
            invoker.inFrame_ = true;
        }
        Frame(const Frame&) = delete;
        Frame& operator=(const Frame&) = delete;
        ~Frame() { invoker_->inFrame_ = false; }

    private:
        Invoker* invoker_;
        Series series_;
    };

    Invoker(Environment& environment, const Storage& storage, Errors& errors, const Clock& clock)
        : environment_(&environment),
          guard_(&environment.faults.guard()),
          storage_(&storage),
          errors_(&errors),
          clock_(&clock) {}

    Environment& environment() const { return *environment_; }
    /// How many callbacks and Scopes are open.
    unsigned depth() const { return calls_ + scopes_; }
    bool inCallback() const { return calls_ != 0 || scopes_ != 0; }

    bool inFrame() const { return inFrame_; }

    /// The check before any call that runs hooks before it returns. Once a call has hit the limit,
    /// all calls fail until the outermost callback is reached again: hooks that each trigger two
    /// others would otherwise go on for 2^32 calls.
    GraftStatus checkDepth() { return isShallow() ? GRAFT_OK : checkUnwinding(); }
    /// Whether `checkDepth` is sure to pass.
    bool isShallow() const { return calls_ < shallowEnd_; }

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
    [[gnu::always_inline]] Context& ownerOf(Cell cell) const {
        return *contexts_[cell.column().code().owner];
    }
    [[gnu::always_inline]] bool canRun(Cell cell) const {
        return !ownerOf(cell).build->isSuspended();
    }
    bool allRun() const { return !guard().hasSuspended() || !hasSuspended(); }
    bool canRun(TypeIndex type) const {
        return !guard().hasSuspended() || !ownerOf(type).build->isSuspended();
    }

    /// Runs a function of a plugin, unless the plugin is suspended.
    template <class... Args>
    [[gnu::always_inline]] GraftStatus enter(Context& context, const Site& site,
                                             GraftStatus (*function)(GraftWorld*, Args...),
                                             std::type_identity_t<Args>... args) {
        return context.build->isSuspended() ? GRAFT_OK
                                            : enterRunning(
                                                  context, [&] { return nameOf(site); },
                                                  [&] { return site; }, function, args...);
    }

    /// `enter` for a plugin that is not suspended. Only the guard asks for the CallName, and only
    /// the profiler or a fault for the Site.
    template <class NameOf, class SiteOf, class... Args>
    [[gnu::always_inline]] GraftStatus enterRunning(Context& context, NameOf nameOf, SiteOf siteOf,
                                                    GraftStatus (*function)(GraftWorld*, Args...),
                                                    std::type_identity_t<Args>... args) {
        if (guardedThread_ != nullptr) {
            ScopedCount running(calls_);
            return context.build->enter(
                *guardedThread_, nameOf(),
                [&](GraftStatus status, const Incident& noted) {
                    noteFailure(context, siteOf(), status, &noted);
                },
                function, &context, args...);
        }
        if (entersDirectly_) [[likely]] {
            const ScopedCount running(calls_);
            const GraftStatus status = function(&context, args...);
            if (status < GRAFT_OK) [[unlikely]] {
                noteFailure(context, siteOf(), status, nullptr);
            }
            return status;
        }
        return enterAlone<Args...>({this, siteOf()}, context, function, args...);
    }

    /// `enter` for `body(GraftWorld*)`, which must only enter the plugin.
    template <class Body>
    GraftStatus invoke(Context& context, const Site& site, Body body) {
        return invokeErased(
            context, site,
            [](GraftWorld* world, void* erased) -> GraftStatus {
                return (*static_cast<Body*>(erased))(world);
            },
            &body);
    }

    /// Runs a hook that the component or script has, and whose plugin `owner` is not suspended.
    /// `Event` must be that hook's, with its `structSize` set.
    template <class Event>
    [[gnu::always_inline]] GraftStatus callRunning(Context& owner, Hook hook, GraftActor actor,
                                                   Cell cell, const Event& event) {
        using Function = GraftStatus (*)(GraftWorld*, GraftActor, void*, const Event*);
        return callPlanned(owner, cell.column().code().behaviour->function<Function>(hook),
                           {hookNames[indexOf(hook)], cell.column().code().name}, actor, cell,
                           event);
    }

    /// The same for a hook whose function and name a plan has looked up.
    template <class Event>
    [[gnu::always_inline]] GraftStatus callPlanned(
        Context& owner, GraftStatus (*function)(GraftWorld*, GraftActor, void*, const Event*),
        const CallName& name, GraftActor actor, Cell cell, const Event& event) {
        const Column& column = cell.column();
        return enterRunning(
            owner, [&]() -> const CallName& { return name; },
            [&] {
                return Site{name.callback, column.type(), actor};
            },
            function, actor, cell.write(), &event);
    }

    /// Runs a hook, if the component or script has it. `Event` must be that hook's.
    template <class Event = GraftEvent>
    [[gnu::always_inline]] GraftStatus callInline(Hook hook, GraftActor actor, Cell cell,
                                                  Event event = {}) {
        if (!cell.column().hasHook(hook) || !canRun(cell)) {
            return GRAFT_OK;
        }
        event.structSize = sizeof(event);
        return callRunning(ownerOf(cell), hook, actor, cell, event);
    }
    /// The same for all but the commonest hooks, which would otherwise each get a copy of it.
    template <class Event = GraftEvent>
    GraftStatus call(Hook hook, GraftActor actor, Cell cell, const Event& event = {}) {
        return cell.column().hasHook(hook) ? callOutOfLine(hook, actor, cell, event) : GRAFT_OK;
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
                if (!storage_->actors()[actor].dying && canRun(cell)) {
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

    const FaultGuard& guard() const { return *guard_; }
    bool hasSuspended() const;

    /// As one argument, so that no call passes any on the stack. That would cost each function that
    /// enters a plugin a register.
    struct Caller {
        Invoker* invoker;
        Site site;
    };

    /// For a call outside any Series, or one that the profiler measures.
    template <class... Args>
    [[gnu::noinline]] static GraftStatus enterAlone(const Caller& caller, Context& context,
                                                    GraftStatus (*function)(GraftWorld*, Args...),
                                                    Args... args) {
        Invoker& invoker = *caller.invoker;
        const ScopedCount running(invoker.calls_);
        const ProfilerZone measured(invoker, &context, caller.site);
        Incident incident;
        const GraftStatus status = context.build->call(
            incident, [&] { return invoker.nameOf(caller.site); }, function, &context, args...);
        if (isFault(status)) [[unlikely]] {
            invoker.suspend(context, caller.site, incident);
        }
        return status;
    }
    /// Suspends the plugin if the status is that of a fault. Without the guard there is no
    /// incident.
    [[gnu::cold]] void noteFailure(Context& context, const Site& site, GraftStatus status,
                                   const Incident* incident);

    GraftStatus invokeErased(Context& context, const Site& site,
                             GraftStatus (*function)(GraftWorld*, void*), void* argument);
    template <class Event>
    [[gnu::noinline, gnu::flatten]] GraftStatus callOutOfLine(Hook hook, GraftActor actor,
                                                              Cell cell, const Event& event) {
        return callInline(hook, actor, cell, event);
    }

    GraftStatus checkUnwinding();
    void reportCrashes(GraftActor actor);
    Status askToValidate(GraftActor actor, TypeIndex type, const void* value);
    void keepFirst(std::optional<Error> fault) { fault_ = fault_ ? fault_ : std::move(fault); }
    void beginZone(const Context* context, const Site& site) const;

    Environment* environment_;
    const FaultGuard* guard_;
    const Storage* storage_;
    Errors* errors_;
    const Clock* clock_;
    std::vector<Context*> contexts_;
    unsigned calls_ = 0;
    unsigned scopes_ = 0;
    /// Zero while the calls that have hit the limit are unwinding.
    unsigned shallowEnd_ = maxDepth;
    bool inFrame_ = false;
    /// In a Series with no profiler, one of these two is set: the first under the guard.
    GuardedThread* guardedThread_ = nullptr;
    bool entersDirectly_ = false;
    bool warnedOfDepth_ = false;
    std::string reason_;
    std::optional<Error> fault_;
};

}  // namespace graft::host
