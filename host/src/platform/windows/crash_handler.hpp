#pragma once

#include "platform/windows/system.hpp"

namespace graft::host {

/// Does what must not be left to the first crash.
void prepareCrashHandler();

/// Cuts short the guarded call that crashed, and passes on any other exception.
LONG WINAPI onException(EXCEPTION_POINTERS* exception);

/// For `abort`. It returns only if no plugin called that.
void onAbort();

}  // namespace graft::host
