#pragma once

namespace graft::host {

/// Keeps a counter one higher for as long as it exists.
template <class Counter>
class ScopedCount {
public:
    [[gnu::always_inline]] explicit ScopedCount(Counter& counter) : counter_(&counter) {
        ++*counter_;
    }
    ScopedCount(const ScopedCount&) = delete;
    ScopedCount& operator=(const ScopedCount&) = delete;
    [[gnu::always_inline]] ~ScopedCount() { --*counter_; }

private:
    Counter* counter_;
};

}  // namespace graft::host
