#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/world.h>
#include <graft/detail/call.hpp>

#include <utility>

namespace graft {

class ScopedSubscription;

/// An observer's subscription. If this is ignored, the observer lasts until its plugin leaves.
class Subscription {
public:
    Subscription() = default;
    Subscription(GraftWorld* world, GraftSubscription id) : world_(world), id_(id) {}

    /// False if subscribing failed; World::lastError then says why.
    explicit operator bool() const { return id_ != 0; }

    /// Ends it, also from inside the observer. Cancelling twice is harmless.
    void cancel() const { detail::call<&GraftWorldApi::cancel>(world_, id_); }

    /// An owner that cancels it when destroyed.
    [[nodiscard]] inline ScopedSubscription scoped() const;

private:
    GraftWorld* world_ = nullptr;
    GraftSubscription id_ = 0;
};

/// Cancels a subscription when it is destroyed. A component holds one in a Transient.
class ScopedSubscription {
public:
    ScopedSubscription() = default;
    explicit ScopedSubscription(Subscription subscription) : owned_(subscription) {}
    ScopedSubscription(const ScopedSubscription&) = delete;
    ScopedSubscription(ScopedSubscription&& other) noexcept
        : owned_(std::exchange(other.owned_, {})) {}
    ScopedSubscription& operator=(const ScopedSubscription&) = delete;
    ScopedSubscription& operator=(ScopedSubscription&& other) noexcept {
        std::exchange(owned_, std::exchange(other.owned_, {})).cancel();
        return *this;
    }
    ~ScopedSubscription() { owned_.cancel(); }

    /// Cancels it now.
    void cancel() { std::exchange(owned_, {}).cancel(); }

private:
    Subscription owned_;
};

ScopedSubscription Subscription::scoped() const {
    return ScopedSubscription(*this);
}

}  // namespace graft

#include <graft/restore_macros.h>
