#pragma once

namespace graft::host {

/// Keeps a counter one higher for as long as it exists.
template <class Counter>
class Raised {
public:
    explicit Raised(Counter& counter) : counter_(&counter) { ++*counter_; }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { --*counter_; }

private:
    Counter* counter_;
};

}  // namespace graft::host
