#include "call_gate.hpp"

#include "failure.hpp"

#include <utility>

namespace graft::c {

CallGate::Call::Call(CallGate& gate, Access access) {
    const bool reads = access == Access::read || access == Access::readBetweenFrames;
    if (gate.gameThread_.load() != std::this_thread::get_id()) {
        if (!reads && access != Access::adopting) {
            fail(GRAFT_ERROR_WRONG_THREAD,
                 "only the game thread may do this; graftRuntimeAdoptThread makes another thread "
                 "the game thread");
        }
        if (gate.depth_ != 0) {
            fail(GRAFT_ERROR_WRONG_THREAD,
                 "another thread may do this only while the game thread is in no call");
        }
        if (reads) {
            return;
        }
        gate.gameThread_ = std::this_thread::get_id();
    }
    if ((access == Access::outermost || access == Access::adopting) && gate.depth_ != 0) {
        fail(GRAFT_ERROR_WRONG_PHASE, "this cannot be done from a callback");
    }
    if ((access == Access::betweenFrames || access == Access::readBetweenFrames) &&
        gate.depth_ != gate.restingDepth_) {
        fail(GRAFT_ERROR_WRONG_PHASE, "this can be done only between frames, not from a callback");
    }
    // A read runs no callback, and other threads may read beside it.
    if (!reads) {
        entered_ = &gate;
        ++gate.depth_;
    }
}

CallGate::Call::~Call() {
    if (entered_ != nullptr) {
        --entered_->depth_;
    }
}

CallGate::Command::Command(CallGate& gate)
    : gate_(&gate), outerDepth_(std::exchange(gate.restingDepth_, gate.depth_.load())) {}

CallGate::Command::~Command() {
    gate_->restingDepth_ = outerDepth_;
}

}  // namespace graft::c
