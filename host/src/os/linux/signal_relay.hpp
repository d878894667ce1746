#pragma once

#include <csignal>
#include <cstddef>

namespace graft::host {

/// A signal handler in a mapping of its own, which only jumps to another. A handler that is
/// installed later keeps the address of the host's, and may call it after the host's library has
/// been unloaded. So the host installs a relay in place of its own code.
class SignalRelay {
public:
    using Handler = void (*)(int signal, siginfo_t* info, void* context);

    /// False if the system gives no memory for code. It may be called again.
    bool open();
    /// Only once nobody has its address.
    void close();

    /// The handler to install. Null unless it is open, and the other calls then do nothing.
    Handler entry() const;

    void leadTo(int signal, Handler handler) const;
    /// From now on it does what `action` would, with no code of the host.
    void leadTo(int signal, const struct sigaction& action) const;

private:
    void setRow(int signal, const void* target, bool resets) const;

    std::byte* code_ = nullptr;
};

}  // namespace graft::host
