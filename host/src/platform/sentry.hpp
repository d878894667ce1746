#pragma once

#include "platform/guard.hpp"
#include "platform/guarded_call.hpp"

#include <graft/abi/status.h>
#include <graft/host/result.hpp>

#include <string>
#include <string_view>
#include <type_traits>

namespace graft::host {

/// Where a library's code lies in memory.
struct CodeRange {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
};

/// What `call()` gives, or success if it gives nothing.
template <class Call>
GraftStatus statusOf(Call& call) {
    if constexpr (std::is_void_v<decltype(call())>) {
        call();
        return GRAFT_OK;
    } else {
        return call();
    }
}

/// Stands before the code of one build. Every call into that code goes through it.
class Sentry {
public:
    Sentry(Guard& guard, std::string name);
    Sentry(const Sentry&) = delete;
    Sentry& operator=(const Sentry&) = delete;
    ~Sentry() {
        setSuspended(false);
        guard_->forget(*this);
    }

    const Guard& guard() const { return *guard_; }
    const std::string& name() const { return name_; }
    void setName(std::string name) { name_ = std::move(name); }

    /// After a fault, none of its hooks, observers or callbacks run.
    bool isSuspended() const { return suspended_; }
    void setSuspended(bool suspended);

    /// A plugin that is part of the program has none.
    void setCode(CodeRange code) { code_ = code; }
    bool hasOwnCode() const { return code_.end != 0; }
    bool holds(std::uintptr_t address) const {
        return code_.begin <= address && address < code_.end;
    }

    /// Gives what `call()` does, or GRAFT_ERROR_FAULT if it crashes or hangs. `call` must only
    /// enter the plugin: a jump out of it destroys nothing.
    template <class Call>
    GraftStatus run(Incident& incident, Call call) const {
        if (!guard_->isOn()) {
            return call();
        }
        GraftStatus status = GRAFT_ERROR_FAULT;
        auto body = [&] { status = call(); };
        const auto enter = [](void* erased) { (*static_cast<decltype(body)*>(erased))(); };
        return GuardedCall::run(*this, incident, enter, &body) ? status : GRAFT_ERROR_FAULT;
    }

    /// The same for code that has no World to report to, and may return nothing. The guard keeps a
    /// crash until it is asked. Any thread.
    template <class Call>
    bool attempt(const char* operation, std::string_view type, Call call) {
        Incident incident;
        const GraftStatus status = run(incident, [&] { return statusOf(call); });
        if (status != GRAFT_OK) {
            noteFailure(operation, type, incident);
        }
        return status == GRAFT_OK;
    }

    /// What the latest `attempt` that failed ran into.
    Incident lastFailure() const;

    /// The crash that the guard keeps for this build, as an error. It is then forgotten.
    Status takeCrash();

    /// The build whose code was running at a crash. That is another if this one called its service.
    Sentry& culpritOf(const Incident& incident);

private:
    void noteFailure(const char* operation, std::string_view type,
                     const Incident& incident) noexcept;

    Guard* guard_;
    std::string name_;
    CodeRange code_;
    bool suspended_ = false;
    Incident lastFailure_;
};

/// For a plugin that is about to report an exception: each adds to what this thread's innermost
/// call knows of it. Without the guard they do nothing.
void noteStackOfException() noexcept;
void noteWordsOfException(std::string_view words) noexcept;

/// What they have noted.
Incident notedException();

}  // namespace graft::host
