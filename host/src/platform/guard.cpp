#include "platform/guard.hpp"

#include "platform/sentry.hpp"

#include <algorithm>
#include <utility>

namespace graft::host {

Guard::Guard(const FaultOptions& options)
    : on_(options.guard), watchdogLimit_(on_ && options.watchdog > 0 ? options.watchdog : 0) {
    if (on_) {
        traps_.emplace(watchdogLimit_);
    }
}

Guard::~Guard() = default;

Sentry* Guard::sentryAt(std::uintptr_t instruction) const {
    const auto found = std::find_if(sentries_.begin(), sentries_.end(), [&](const Sentry* sentry) {
        return sentry->holds(instruction);
    });
    return found != sentries_.end() ? *found : nullptr;
}

std::vector<Guard::Crash> Guard::takeCrashes() {
    const std::scoped_lock lock(mutex_);
    hasCrashes_ = false;
    return std::exchange(crashes_, {});
}

void Guard::keep(Crash crash) {
    const std::scoped_lock lock(mutex_);
    if (std::none_of(crashes_.begin(), crashes_.end(),
                     [&](const Crash& other) { return other.sentry == crash.sentry; })) {
        crashes_.push_back(std::move(crash));
        hasCrashes_ = true;
    }
}

void Guard::forget(const Sentry& sentry) noexcept {
    const std::scoped_lock lock(mutex_);
    std::erase(sentries_, &sentry);
    std::erase_if(crashes_, [&](const Crash& crash) { return crash.sentry == &sentry; });
}

}  // namespace graft::host
