#pragma once

#include "base/scoped_count.hpp"
#include "guard/guarded_call.hpp"

#include <graft/abi/lookup.h>

#include <atomic>
#include <cstdint>

namespace graft::host {

/// Knows which thread may change a Runtime, and whether others may read it. It finds mistakes, and
/// is no lock: an engine that reads from another thread must itself keep that apart from frames.
class ThreadGate {
public:
    /// While one exists, there is no game thread. So a tile that the game thread runs among the
    /// workers has the same restrictions as the workers' tiles.
    class NoGameThread {
    public:
        explicit NoGameThread(ThreadGate& gate) : gate_(&gate) {
            ++gate_->closings_;
            gate_->owner_ = 0;
        }
        NoGameThread(const NoGameThread&) = delete;
        NoGameThread& operator=(const NoGameThread&) = delete;
        ~NoGameThread() {
            if (--gate_->closings_ == 0) {
                gate_->adopt();
            }
        }

    private:
        ThreadGate* gate_;
    };

    bool onGameThread() const {
        return owner_.load(std::memory_order_relaxed) == graftThisThread();
    }
    /// For the lookups that plugins make by themselves.
    const std::uintptr_t* gameThread() const {
        return reinterpret_cast<const std::uintptr_t*>(&owner_);
    }

    bool isBusy() const { return busy_ != 0; }
    bool mayRead() const { return onGameThread() || !isBusy(); }

    /// Held during a frame or a reload.
    ScopedCount<std::atomic<unsigned>> occupy() { return ScopedCount(busy_); }

    /// Makes the calling thread the game thread.
    void adopt() { owner_ = graftThisThread(); }

private:
    std::atomic<std::uintptr_t> owner_ = graftThisThread();
    std::atomic<unsigned> busy_ = 0;
    unsigned closings_ = 0;
};

}  // namespace graft::host
