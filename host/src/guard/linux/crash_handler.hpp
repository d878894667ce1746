#pragma once

namespace graft::host {

/// Call it on a thread before the thread's first guarded call.
void markThreadForCrashHandler();

/// For a handler: whether the thread may be halfway through taking or releasing the loader's lock.
/// Reading the stack would then wait for good, if libgcc is built for a glibc before 2.35. Such a
/// libgcc takes that lock for each frame, also in each throw. An old word on the stack can mislead.
bool mayBeLockingLoader(const void* context);

}  // namespace graft::host
