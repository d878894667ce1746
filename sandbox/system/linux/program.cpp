#include "system/program.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

namespace graft::sandbox {

std::vector<std::string> beginProgram(int argc, const char* const* argv) {
    return {argv, argv + argc};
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

std::optional<std::string> waitingInput() {
    pollfd watched{STDIN_FILENO, POLLIN, 0};
    if (::poll(&watched, 1, 0) <= 0) {
        return "";
    }
    std::array<char, 1U << 16U> buffer{};
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    return count > 0 ? std::optional(std::string(buffer.data(), buffer.data() + count))
                     : std::nullopt;
}

}  // namespace graft::sandbox
