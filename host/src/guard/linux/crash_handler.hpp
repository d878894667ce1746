#pragma once

namespace graft::host {

/// Call it on a thread before the thread's first guarded call.
void markThreadForCrashHandler();

}  // namespace graft::host
