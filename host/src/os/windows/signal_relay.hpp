#pragma once

#include <cstddef>

namespace graft::host {

/// A handler for `std::signal` in memory of its own, which only jumps to another. A handler that is
/// installed later keeps the address of the host's, and may call it after the host's DLL has been
/// unloaded. So the host installs a relay in place of its own code.
class SignalRelay {
public:
    using Handler = void (*)(int signal);

    /// Gives the handler to install: a new relay to `handler`, or `handler` itself if the system
    /// gives no memory for code.
    Handler open(Handler handler);

    /// Once nobody has its address.
    void close();
    /// Otherwise: leaves it in memory for good, leading to `previous`, which may be a SIG_ value.
    void abandon(Handler previous);

private:
    std::byte* code_ = nullptr;
};

}  // namespace graft::host
