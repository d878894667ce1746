#include "loopback.hpp"

#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace {

constinit std::atomic<int> boundSocket = -1;

}  // namespace

// These two take the place of the C library's, whose parameters have reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int socket(int family, int type, int protocol) noexcept {
    if (family != AF_INET || (type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC)) != SOCK_STREAM) {
        errno = EAFNOSUPPORT;
        return -1;
    }
    return static_cast<int>(::syscall(SYS_socket, family, type, protocol));
}

extern "C" int bind(int descriptor, const sockaddr* /*wanted*/, socklen_t /*size*/) noexcept {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const auto result =
        static_cast<int>(::syscall(SYS_bind, descriptor, &address, sizeof(address)));
    boundSocket = result == 0 ? descriptor : -1;
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace graft::test {

std::optional<sockaddr_in> tracyAddress() {
    sockaddr_in address{};
    socklen_t size = sizeof(address);
    return ::getsockname(boundSocket, reinterpret_cast<sockaddr*>(&address), &size) == 0
               ? std::optional(address)
               : std::nullopt;
}

}  // namespace graft::test
