#include "call_gate.hpp"

#include "failure.hpp"

#include <utility>

namespace graft::c {

CallGate::Call::Call(CallGate& gate, Access access) {
    const bool reads = access == Access::read || access == Access::readBetweenFrames;
    if (gate.gameThread_.load() == std::this_thread::get_id()) {
        gate.checkPhase(access);
    } else if (!reads && access != Access::adopting) {
        fail(GRAFT_ERROR_WRONG_THREAD,
             "only the game thread may do this; graftRuntimeAdoptThread makes another thread the "
             "game thread");
    } else if (gate.depth_ != 0) {
        fail(GRAFT_ERROR_WRONG_THREAD,
             "another thread may do this only while the game thread is in no call");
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

void CallGate::checkPhase(Access access) const {
    if (access == Access::gameThread || access == Access::read) {
        return;
    }
    if (depth_ != (access == Access::outermost || access == Access::adopting ? 0 : restingDepth_)) {
        fail(GRAFT_ERROR_WRONG_PHASE, "this cannot be done from a callback");
    }
    must(runtime_->checkBetweenFrames("this can be done"));
}

CallGate::Command::Command(CallGate& gate)
    : gate_(&gate), outerDepth_(std::exchange(gate.restingDepth_, gate.depth_.load())) {}

CallGate::Command::~Command() {
    gate_->restingDepth_ = outerDepth_;
}

}  // namespace graft::c
