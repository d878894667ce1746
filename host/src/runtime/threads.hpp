// The errors for a call on the wrong thread.
#pragma once

#include <graft/host/result.hpp>

namespace graft::host {

inline Error notOnGameThread() {
    return {GRAFT_ERROR_WRONG_THREAD,
            "only the game thread may do this, and not from a parallel hook; Runtime::adoptThread "
            "makes another thread the game thread"};
}

inline Error notBetweenFrames() {
    return {GRAFT_ERROR_WRONG_THREAD, "another thread may read only between frames"};
}

}  // namespace graft::host
