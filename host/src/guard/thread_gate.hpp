#pragma once

#include "base/scoped_count.hpp"
#include "guard/guarded_call.hpp"

#include <atomic>

namespace graft::host {

/// Knows which thread may change a Runtime, and whether others may read it. It finds mistakes, and
/// is no lock: an engine that reads from another thread must itself keep that apart from frames.
class ThreadGate {
public:
    /// While one exists, there is no game thread. So a tile that the game thread runs among the
    /// workers has the same restrictions as the workers' tiles.
    class NoGameThread {
    public:
        explicit NoGameThread(ThreadGate& gate) : gate_(&gate) { gate_->owner_ = nullptr; }
        NoGameThread(const NoGameThread&) = delete;
        NoGameThread& operator=(const NoGameThread&) = delete;
        ~NoGameThread() { gate_->adopt(); }

    private:
        ThreadGate* gate_;
    };

    bool onGameThread() const { return owner_.load(std::memory_order_relaxed) == thisThread(); }

    bool isBusy() const { return busy_ != 0; }
    bool mayRead() const { return onGameThread() || !isBusy(); }

    /// Held during a frame or a reload.
    ScopedCount<std::atomic<unsigned>> occupy() { return ScopedCount(busy_); }

    /// Makes the calling thread the game thread.
    void adopt() { owner_ = thisThread(); }

private:
    /// An address that each thread has for itself. Asking for its id would be a call.
    static const void* thisThread() { return &guardedThread; }

    std::atomic<const void*> owner_ = thisThread();
    std::atomic<unsigned> busy_ = 0;
};

}  // namespace graft::host
