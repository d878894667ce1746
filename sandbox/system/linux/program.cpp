#include "system/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace graft::sandbox {
namespace {

int reservedOutput = -1;

}  // namespace

std::vector<std::string> beginProgram(int argc, const char* const* argv) {
    return {argv, argv + argc};
}

void reserveStandardOutput() {
    reservedOutput = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (::dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        (void)std::freopen("/dev/null", "w", stdout);  // Standard error is closed.
    }
    (void)std::setvbuf(stdout, nullptr, _IONBF, 0);
}

bool writeReservedOutput(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(reservedOutput, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return true;
}

void setDefaultVariable(const char* variable, const std::filesystem::path& value) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread
    ::setenv(variable, value.c_str(), 0);
}

std::filesystem::path programFile() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::optional<unsigned> columnsOfTerminal() {
    winsize size{};
    return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? std::optional<unsigned>(size.ws_col)
                                                          : std::nullopt;
}

std::optional<std::string> readInput(std::chrono::milliseconds timeout) {
    pollfd watched{STDIN_FILENO, POLLIN, 0};
    if (::poll(&watched, 1, static_cast<int>(timeout.count())) <= 0) {
        return "";
    }
    std::array<char, 1U << 16U> buffer{};
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    return count > 0 ? std::optional(std::string(buffer.data(), buffer.data() + count))
                     : std::nullopt;
}

}  // namespace graft::sandbox
