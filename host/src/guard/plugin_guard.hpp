#pragma once

#include "guard/fault_guard.hpp"
#include "guard/guarded_call.hpp"
#include "guard/thread_watch.hpp"

#include <graft/abi/status.h>
#include <graft/host/result.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace graft::host {

/// The result of `call()`, or success if it returns nothing.
template <class Call>
GraftStatus statusOf(Call& call) {
    if constexpr (std::is_void_v<decltype(call())>) {
        call();
        return GRAFT_OK;
    } else {
        return call();
    }
}

using CallWords = std::array<CallWord, 4>;

template <class Argument>
[[gnu::always_inline]] inline CallWord wordOf(Argument argument) {
    if constexpr (std::is_pointer_v<Argument>) {
        return reinterpret_cast<CallWord>(argument);
    } else {
        return CallWord{argument};
    }
}

/// Guards the code of one build. Every call into that code goes through it.
class PluginGuard {
public:
    PluginGuard(FaultGuard& guard, std::string name);
    PluginGuard(const PluginGuard&) = delete;
    PluginGuard& operator=(const PluginGuard&) = delete;
    ~PluginGuard();

    const FaultGuard& guard() const { return *guard_; }
    const std::string& name() const { return name_; }
    void setName(std::string name) { name_ = std::move(name); }

    /// After a fault, none of its hooks, observers or callbacks run.
    bool isSuspended() const { return suspended_; }
    void setSuspended(bool suspended);

    /// A plugin that is part of the program has no code of its own.
    void setCode(AddressRange code) { code_ = code; }
    bool hasOwnCode() const { return code_.end != 0; }
    /// More code that counts as the plugin's own, such as a library of its project. Several
    /// PluginGuards may share a range. Only between frames.
    void addCode(AddressRange code) { addedCode_.push_back(code); }
    bool holds(std::uintptr_t address) const;

    /// Its code is part of the program, so its crashes are the engine's.
    void setLinked() { linked_ = true; }
    bool isLinked() const { return linked_; }
    /// For a linked plugin: the libraries that a service's functions lie in are the engine's too.
    void addServiceTable(std::span<const std::byte> table);

    /// Whether a call into this build, with this stack, is in the engine's code or in what that has
    /// called. Safe in a signal handler.
    bool isInEngine(std::span<const std::uintptr_t> stack) const;

    /// Returns the result of a function of the plugin, or GRAFT_ERROR_FAULT if it crashes or hangs.
    /// It has up to four arguments, which are pointers or integers. `nameOf()` gives a CallName.
    /// An error replaces `incident` with what the guard has noted.
    template <class NameOf, class... Args>
    [[gnu::always_inline]] GraftStatus call(Incident& incident, NameOf nameOf,
                                            GraftStatus (*function)(Args...),
                                            std::type_identity_t<Args>... args) const {
        if (!guard_->isOn()) {
            return function(args...);
        }
        GuardedThread& thread = guardedThread;
        if (thread.readyFor != guard_) [[unlikely]] {
            const CallWords words{wordOf(args)...};
            return enterInOwnScope(incident, nameOf(), reinterpret_cast<AnyFunction>(function),
                                   words[0], words[1], words[2], words[3]);
        }
        return enter(thread, nameOf(), CopyIncident{&incident}, function, args...);
    }

    /// `call` for the calling thread, which is in a GuardScope of a guard that is on. For an error
    /// it calls `onFailure(status, Incident)`.
    template <class OnFailure, class... Args>
    [[gnu::always_inline]] GraftStatus enter(GuardedThread& thread, const CallName& name,
                                             OnFailure onFailure, GraftStatus (*function)(Args...),
                                             std::type_identity_t<Args>... args) const {
        const CallWords words{wordOf(args)...};
        const auto erased = reinterpret_cast<AnyFunction>(function);
        GuardedCall guarded(thread.innermost, *this, name,
                            thread.clock->load(std::memory_order_relaxed));
        GraftStatus status = GRAFT_OK;
        if (guarded.outer != thread.outsideWatch) [[likely]] {
            status = graftEnterPlugin(words[0], words[1], words[2], words[3], erased, &guarded);
        } else {
            thread.watch->countEntryOrExit();
            status = graftEnterPlugin(words[0], words[1], words[2], words[3], erased, &guarded);
            thread.watch->countEntryOrExit();
        }
        if (status < GRAFT_OK) [[unlikely]] {
            onFailure(status, guarded.incident);
        }
        return status;
    }

    /// `call` for the result of `body()`, which must only enter the plugin: a jump out of it
    /// destroys nothing.
    template <class Body>
    GraftStatus run(Incident& incident, Body body, const CallName& name = {}) const {
        return call(
            incident, [&] { return name; }, +[](Body* each) -> GraftStatus { return (*each)(); },
            &body);
    }

    /// As `run`, for code that has no World to report to, and may return nothing. The guard keeps a
    /// crash until it is taken. An operation that has hung for a type is not tried again, since
    /// each of its values would cost the watchdog's limit. Any thread.
    template <class Body>
    bool attempt(const char* operation, std::string_view type, Body body) {
        if (hasHung_.load(std::memory_order_relaxed) && failAsBefore(operation, type)) {
            return false;
        }
        Incident incident;
        const GraftStatus status = run(incident, [&] { return statusOf(body); }, {operation, type});
        if (status != GRAFT_OK) {
            noteFailure(operation, type, incident);
        }
        return status == GRAFT_OK;
    }

    /// What the latest `attempt` that failed ran into.
    Incident lastFailure() const;
    /// An error of the host's that stands in for it, until another `attempt` fails.
    std::optional<Error> lastError() const;
    void setLastError(Error error);

    /// The crash that the guard keeps for this build, as an error. It is then forgotten.
    Status takeCrash();

    /// The build whose code was running at a crash. It may be a build whose service this one
    /// called.
    PluginGuard& culpritOf(const Incident& incident);

private:
    struct CopyIncident {
        [[gnu::cold, gnu::noinline]] void operator()(GraftStatus /*status*/,
                                                     const Incident& noted) const {
            *target = noted;
        }

        Incident* target;
    };

    GraftStatus enterInOwnScope(Incident& incident, CallName name, AnyFunction function,
                                CallWord first, CallWord second, CallWord third,
                                CallWord fourth) const;

    bool failAsBefore(const char* operation, std::string_view type) noexcept;
    void noteFailure(const char* operation, std::string_view type,
                     const Incident& incident) noexcept;

    FaultGuard* guard_;
    std::string name_;
    AddressRange code_;
    std::vector<AddressRange> addedCode_;
    bool linked_ = false;
    bool suspended_ = false;
    std::atomic<bool> hasHung_ = false;
    /// These are under the guard's mutex.
    std::vector<FaultGuard::Crash> hangs_;
    Incident lastFailure_;
    std::optional<Error> lastError_;
};

/// For a plugin that is about to report an exception: each adds to what this thread's innermost
/// call knows of it. Without the guard they do nothing.
void noteStackOfException() noexcept;
void noteMessageOfException(std::string_view message) noexcept;

/// What those two functions have noted.
Incident notedException();

}  // namespace graft::host
