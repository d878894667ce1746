// A prebuilt Tracy listens on every interface and broadcasts, from before `main` and in probes too.
// In the program that links loopback.cpp, it gets no socket to broadcast with, and listens only on
// a free port of 127.0.0.1.
#pragma once

#include <netinet/in.h>

#include <optional>

namespace graft::test {

/// Nothing until Tracy has bound its socket.
std::optional<sockaddr_in> tracyAddress();

}  // namespace graft::test
