#include "platform/traps.hpp"

#include "platform/linux/crash_handler.hpp"
#include "platform/linux/descriptor.hpp"
#include "platform/linux/watchdog.hpp"

#include <fcntl.h>

#include <algorithm>
#include <list>

namespace graft::host {

struct Traps::State {
    std::list<SignalClaim> claims;
};

Traps::Traps(double watchdogLimit) : state_(std::make_unique<State>()) {
    prepareCrashHandler();
    for (const int signal : crashSignals) {
        state_->claims.emplace_back(signal, onCrashSignal);
    }
    if (watchdogLimit > 0) {
        state_->claims.emplace_back(watchdogSignal, onWatchdogSignal);
    }
}

Traps::~Traps() = default;

bool isDebugged() {
    const Descriptor file(::open("/proc/self/status", O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> buffer{};
    const ssize_t size = std::max<ssize_t>(0, ::read(file.number(), buffer.data(), buffer.size()));
    const std::string_view status(buffer.data(), static_cast<std::size_t>(size));
    return status.find("TracerPid:\t") != std::string_view::npos &&
           status.find("TracerPid:\t0") == std::string_view::npos;
}

void writeToStandardError(std::string_view text) {
    while (::write(STDERR_FILENO, text.data(), text.size()) < 0 && errno == EINTR) {
    }
}

}  // namespace graft::host
