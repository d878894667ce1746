#include "system/stop_signal.hpp"

#include <atomic>
#include <csignal>

namespace graft::sandbox {
namespace {

std::atomic<bool> requested = false;

void requestStop(int /*signal*/) {
    requested = true;
}

}  // namespace

void catchStopSignals() {
    struct sigaction action {};
    action.sa_handler = requestStop;
    sigaction(SIGPIPE, &action, nullptr);
    (void)std::signal(SIGXFSZ, SIG_IGN);  // So that a save beyond a quota only fails.
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(signal, nullptr, &inherited);
        if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) {  // As under nohup.
            sigaction(signal, &action, nullptr);
        }
    }
}

const std::atomic<bool>& stopRequested() {
    return requested;
}

}  // namespace graft::sandbox
