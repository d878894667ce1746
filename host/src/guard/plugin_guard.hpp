#pragma once

#include "guard/fault_guard.hpp"
#include "guard/guarded_call.hpp"

#include <graft/abi/status.h>
#include <graft/host/result.hpp>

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

    /// Returns the result of `call()`, or GRAFT_ERROR_FAULT if it crashes or hangs. `call` must
    /// only enter the plugin: a jump out of it destroys nothing.
    template <class Call>
    GraftStatus run(Incident& incident, Call call, const CallName& name = {}) const {
        if (!guard_->isOn()) {
            return call();
        }
        GraftStatus status = GRAFT_ERROR_FAULT;
        auto body = [&] { status = call(); };
        const auto enter = [](void* erased) { (*static_cast<decltype(body)*>(erased))(); };
        return GuardedCall::run(*this, incident, name, enter, &body) ? status : GRAFT_ERROR_FAULT;
    }

    /// As `run`, for code that has no World to report to, and may return nothing. The guard keeps a
    /// crash until it is taken. An operation that has hung for a type is not tried again, since
    /// each of its values would cost the watchdog's limit. Any thread.
    template <class Call>
    bool attempt(const char* operation, std::string_view type, Call call) {
        if (hasHung_.load(std::memory_order_relaxed) && failAsBefore(operation, type)) {
            return false;
        }
        Incident incident;
        const GraftStatus status = run(incident, [&] { return statusOf(call); }, {operation, type});
        if (status != GRAFT_OK) {
            noteFailure(operation, type, incident);
        }
        return status == GRAFT_OK;
    }

    /// What the latest `attempt` that failed ran into.
    Incident lastFailure() const;

    /// The crash that the guard keeps for this build, as an error. It is then forgotten.
    Status takeCrash();

    /// The build whose code was running at a crash. It may be a build whose service this one
    /// called.
    PluginGuard& culpritOf(const Incident& incident);

private:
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
};

/// For a plugin that is about to report an exception: each adds to what this thread's innermost
/// call knows of it. Without the guard they do nothing.
void noteStackOfException() noexcept;
void noteMessageOfException(std::string_view message) noexcept;

/// What those two functions have noted.
Incident notedException();

}  // namespace graft::host
