#pragma once

namespace graft::host {

/// Keeps a counter one higher for as long as it exists.
template <class Counter>
class ScopedCount {
public:
    explicit ScopedCount(Counter& counter) : counter_(&counter) { ++*counter_; }
    ScopedCount(const ScopedCount&) = delete;
    ScopedCount& operator=(const ScopedCount&) = delete;
    ~ScopedCount() { --*counter_; }

private:
    Counter* counter_;
};

}  // namespace graft::host
