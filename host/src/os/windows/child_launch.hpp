// Getting a host that is in a DLL into a second process of the program.
#pragma once

#include "os/windows/system.hpp"

#include <graft/host/result.hpp>

namespace graft::host {

/// Where that DLL is now. A build may have renamed it, to put another in its place.
std::filesystem::path hostDllFile();

/// The exit code of a thread that has made the calls queued by `loadHostInsteadOfMain`.
inline constexpr DWORD librariesTried = 0x47524654;

/// For a child that was made suspended. Once it is resumed, its first thread loads the host's DLL
/// and ends, without reaching the program's entry point. After a failure it must not be resumed.
Status loadHostInsteadOfMain(const PROCESS_INFORMATION& child);

}  // namespace graft::host
