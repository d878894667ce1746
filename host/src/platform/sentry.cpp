#include "platform/sentry.hpp"
#include "platform/text.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace graft::host {

Sentry::Sentry(Guard& guard, std::string name) : guard_(&guard), name_(std::move(name)) {
    guard.sentries_.push_back(this);
}

void Sentry::setSuspended(bool suspended) {
    if (std::exchange(suspended_, suspended) != suspended) {
        suspended ? ++guard_->suspended_ : --guard_->suspended_;
    }
}

Incident Sentry::lastFailure() const {
    const std::scoped_lock lock(guard_->mutex_);
    return lastFailure_;
}

Status Sentry::takeCrash() {
    const std::scoped_lock lock(guard_->mutex_);
    std::vector<Guard::Crash>& crashes = guard_->crashes_;
    const auto found = std::find_if(crashes.begin(), crashes.end(), [&](const Guard::Crash& crash) {
        return crash.sentry == this;
    });
    if (found == crashes.end()) {
        return {};
    }
    const Guard::Crash crash = std::move(*found);
    crashes.erase(found);
    return failure(GRAFT_ERROR_FAULT, crash.operation, " of ", crash.type, " ",
                   crash.incident.verb(), ": ", crash.incident.causeAndPlace());
}

Sentry& Sentry::culpritOf(const Incident& incident) {
    for (const std::uintptr_t instruction : incident.stack()) {
        if (Sentry* other = incident.isCrash() ? guard_->sentryAt(instruction) : nullptr) {
            return *other;
        }
    }
    return *this;
}

void Sentry::noteFailure(const char* operation, std::string_view type,
                         const Incident& incident) noexcept {
    {
        const std::scoped_lock lock(guard_->mutex_);
        lastFailure_ = incident;
    }
    try {
        if (incident.isCrash()) {
            guard_->keep({this, operation, std::string(type), incident});
        }
    } catch (const std::bad_alloc&) {
        // The caller still hears of the failure.
    }
}

void noteStackOfException() noexcept {
    if (GuardedCall* call = guardedThread.innermost) {
        call->incident->begin(Fault::Kind::exception);
        call->noteStack(false);
    }
}

void noteWordsOfException(std::string_view words) noexcept {
    if (GuardedCall* call = guardedThread.innermost) {
        call->incident->setWords(words);
    }
}

Incident notedException() {
    return guardedThread.innermost != nullptr ? *guardedThread.innermost->incident : Incident();
}

}  // namespace graft::host
