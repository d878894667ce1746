#include "guard/plugin_guard.hpp"

#include "base/text.hpp"
#include "os/this_process.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace graft::host {

PluginGuard::PluginGuard(FaultGuard& guard, std::string name)
    : guard_(&guard), name_(std::move(name)) {
    guard.pluginGuards_.push_back(this);
}

PluginGuard::~PluginGuard() {
    setSuspended(false);
    const std::scoped_lock lock(guard_->mutex_);
    std::erase(guard_->pluginGuards_, this);
    std::erase_if(guard_->crashes_, [&](const auto& crash) { return crash.pluginGuard == this; });
}

void PluginGuard::setSuspended(bool suspended) {
    if (std::exchange(suspended_, suspended) != suspended) {
        suspended ? ++guard_->suspended_ : --guard_->suspended_;
        if (!suspended) {
            const std::scoped_lock lock(guard_->mutex_);
            hangs_.clear();
        }
    }
}

std::optional<Error> PluginGuard::lastError() const {
    const std::scoped_lock lock(guard_->mutex_);
    return lastError_;
}

void PluginGuard::setLastError(Error error) {
    const std::scoped_lock lock(guard_->mutex_);
    lastError_ = std::move(error);
}

Incident PluginGuard::lastFailure() const {
    const std::scoped_lock lock(guard_->mutex_);
    return lastFailure_;
}

Status PluginGuard::takeCrash() {
    const std::scoped_lock lock(guard_->mutex_);
    std::vector<FaultGuard::Crash>& crashes = guard_->crashes_;
    const auto found = std::ranges::find(crashes, this, &FaultGuard::Crash::pluginGuard);
    if (found == crashes.end()) {
        return {};
    }
    const FaultGuard::Crash crash = std::move(*found);
    crashes.erase(found);
    return failure(GRAFT_ERROR_FAULT, crash.operation, " of ", crash.type, " ",
                   crash.incident.verb(), ": ", crash.incident.causeAndPlace());
}

bool PluginGuard::holds(std::uintptr_t address) const {
    return code_.holds(address) ||
           std::ranges::any_of(addedCode_, [&](AddressRange code) { return code.holds(address); });
}

void PluginGuard::addServiceTable(std::span<const std::byte> table) {
    for (std::uintptr_t word = 0; table.size() >= sizeof(word);
         table = table.subspan(sizeof(word))) {
        std::memcpy(&word, table.data(), sizeof(word));
        guard_->addEngineCode(word);
    }
}

bool PluginGuard::isInEngine(std::span<const std::uintptr_t> stack) const {
    std::size_t outside = guard_->findPluginFrame(stack);
    if (outside == stack.size() && (linked_ || !hasOwnCode())) {
        return linked_;
    }
    // A plugin leaves no frame for a call that is its last act. The outer frames are then the
    // host's, on its way in.
    if (outside == stack.size() && outside < Incident::mostFrames) {
        outside = std::min<std::size_t>(outside, 1);
    }
    const std::span<const std::uintptr_t> called = stack.first(outside);
    const auto entry =
        std::find_if(called.rbegin(), called.rend(),
                     [&](std::uintptr_t instruction) { return guard_->isEngineCode(instruction); });
    return entry != called.rend() && !isRuntimeSupport(*entry);
}

// Code that several builds may share is blamed on the build whose own library has called it.
PluginGuard& PluginGuard::culpritOf(const Incident& incident) {
    if (!incident.isCrash()) {
        return *this;
    }
    for (const std::uintptr_t instruction : incident.stack()) {
        for (PluginGuard* pluginGuard : guard_->pluginGuards_) {
            if (pluginGuard->code_.holds(instruction)) {
                return *pluginGuard;
            }
        }
    }
    return *this;
}

GraftStatus PluginGuard::enterInOwnScope(Incident& incident, CallName name, AnyFunction function,
                                         CallWord first, CallWord second, CallWord third,
                                         CallWord fourth) const {
    const GuardScope scope(*guard_);
    using Erased = GraftStatus (*)(CallWord, CallWord, CallWord, CallWord);
    return enter(guardedThread, name, CopyIncident{&incident}, reinterpret_cast<Erased>(function),
                 first, second, third, fourth);
}

bool PluginGuard::failAsBefore(const char* operation, std::string_view type) noexcept {
    const std::scoped_lock lock(guard_->mutex_);
    const auto found =
        std::find_if(hangs_.begin(), hangs_.end(), [&](const FaultGuard::Crash& hang) {
            return hang.type == type && std::string_view(hang.operation) == operation;
        });
    if (found == hangs_.end()) {
        return false;
    }
    lastFailure_ = found->incident;
    return true;
}

void PluginGuard::noteFailure(const char* operation, std::string_view type,
                              const Incident& incident) noexcept {
    const std::scoped_lock lock(guard_->mutex_);
    lastFailure_ = incident;
    lastError_.reset();
    try {
        if (incident.isCrash() &&
            std::ranges::count(guard_->crashes_, this, &FaultGuard::Crash::pluginGuard) == 0) {
            guard_->crashes_.push_back({this, operation, std::string(type), incident});
            guard_->hasCrashes_ = true;
        }
        if (incident.kind() == Fault::Kind::timeout && !type.empty()) {
            hangs_.push_back({this, operation, std::string(type), incident});
            hasHung_ = true;
        }
    } catch (const std::bad_alloc&) {
        // `attempt` still returns the failure.
    }
}

void noteStackOfException() noexcept {
    if (GuardedCall* call = guardedThread.innermost) {
        call->incident.begin(Fault::Kind::exception);
        call->noteStack(false);
    }
}

void noteMessageOfException(std::string_view message) noexcept {
    if (GuardedCall* call = guardedThread.innermost) {
        call->incident.setMessage(message);
    }
}

Incident notedException() {
    return guardedThread.innermost != nullptr ? guardedThread.innermost->incident : Incident();
}

}  // namespace graft::host
