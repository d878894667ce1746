// The running process, and the calling thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace graft::host {

/// Neither allocates or takes a lock. A debugger may come and go, so ask each time.
bool isDebugged();
void writeToStandardError(std::string_view text);
/// Raises a breakpoint, if a debugger is attached.
void stopInDebugger();

/// Whether an instruction of the program is part of the language's runtime or of a sanitizer, which
/// a program may contain and lend to its libraries. It allocates nothing.
bool isRuntimeSupport(std::uintptr_t instruction);

/// The calling thread's own pointer, which is released when the thread ends. Use it in place of a
/// thread_local with a destructor: MinGW frees such a variable before it runs the destructor, and
/// on Linux it would keep the host's library in memory.
std::shared_ptr<void>& pointerOfThisThread();

}  // namespace graft::host
