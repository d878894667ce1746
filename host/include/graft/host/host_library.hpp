// For a host that is linked into a shared library. See docs/platforms.md.
#pragma once
#include <graft/hide_macros.h>

#include <memory>

namespace graft::host {

/// Keeps that library in memory for as long as the result lasts, even if it is closed. Release it
/// only while the library is open. Null if the host is part of the program.
std::shared_ptr<void> holdHostLibrary();

}  // namespace graft::host

#include <graft/restore_macros.h>
