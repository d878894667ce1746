#include "system/local_socket.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <thread>

namespace graft::tools {

class OwnedDescriptor {
public:
    explicit OwnedDescriptor(int number) : number_(number) {}
    OwnedDescriptor(const OwnedDescriptor&) = delete;
    OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;
    ~OwnedDescriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    int get() const { return number_; }

private:
    int number_;
};

/// A socket's place. An address holds only 107 bytes, so a longer path goes through its folder's
/// descriptor. That also finds the socket again after the working folder has changed.
class SocketPlace {
public:
    explicit SocketPlace(const std::filesystem::path& path)
        : name_(path.filename()),
          folder_(::open(path.has_parent_path() ? path.parent_path().c_str() : ".",
                         O_PATH | O_DIRECTORY | O_CLOEXEC)),
          error_(folder_.get() < 0 ? errno : 0) {
        const std::string spelled =
            path.native().size() < sizeof(address_.sun_path)
                ? path.native()
                : "/proc/self/fd/" + std::to_string(folder_.get()) + "/" + name_;
        if (spelled.size() >= sizeof(address_.sun_path)) {
            error_ = ENAMETOOLONG;
        } else if (name_.empty() || spelled.find('\0') != std::string::npos) {
            error_ = EINVAL;
        }
        spelled.copy(address_.sun_path, sizeof(address_.sun_path) - 1);
    }

    /// Zero if the place can be used.
    int error() const { return error_; }

    /// Each gives an `errno`, or zero.
    int bind(int socket) const {
        return ::bind(socket, address(), sizeof(address_)) == 0 ? 0 : errno;
    }
    int connect(int socket) const {
        return ::connect(socket, address(), sizeof(address_)) == 0 ? 0 : errno;
    }

    std::optional<struct stat> find(int flags = AT_SYMLINK_NOFOLLOW) const {
        struct stat facts {};
        return ::fstatat(folder_.get(), name_.c_str(), &facts, flags) == 0 ? std::optional(facts)
                                                                           : std::nullopt;
    }

    void remove() const { ::unlinkat(folder_.get(), name_.c_str(), 0); }

private:
    const sockaddr* address() const { return reinterpret_cast<const sockaddr*>(&address_); }

    std::string name_;
    OwnedDescriptor folder_;
    int error_;
    sockaddr_un address_{AF_UNIX, {}};
};

namespace {

std::string systemText(int error) {
    return std::generic_category().message(error);
}

int newSocket(int flags = 0) {
    return ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
}

bool isOfThisUser(int socket) {
    ucred peer{};
    socklen_t size = sizeof(peer);
    return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

/// Deletes a socket that nobody listens at. Gives the problem if the place is still taken.
std::string makeRoom(const SocketPlace& place) {
    const std::optional<struct stat> found = place.find();
    if (!found) {
        return "";
    }
    if (!S_ISSOCK(found->st_mode)) {
        return "there is a file of that name, which is no socket";
    }
    const OwnedDescriptor probe(newSocket(SOCK_NONBLOCK));
    const int error = probe.get() >= 0 ? place.connect(probe.get()) : errno;
    if (error != ECONNREFUSED) {
        return error == 0 || error == EAGAIN ? "another program listens there" : systemText(error);
    }
    place.remove();
    return "";
}

}  // namespace

struct LocalStream::State {
    explicit State(int number) : socket(number) {}

    OwnedDescriptor socket;
};

host::Result<LocalStream> LocalStream::connect(const std::filesystem::path& path) {
    const SocketPlace place(path);
    if (place.error() != 0) {
        // The folder may be yet to come.
        return host::Error{place.error() == ENOENT ? GRAFT_ERROR_IO : GRAFT_ERROR_INVALID_ARGUMENT,
                           systemText(place.error())};
    }
    if (const std::optional<struct stat> found = place.find(0);
        found && !S_ISSOCK(found->st_mode)) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT, "it is no socket"};
    }
    // It would wait for a listener whose queue is full.
    auto state = std::make_shared<State>(newSocket(SOCK_NONBLOCK));
    const int socket = state->socket.get();
    if (const int error = socket >= 0 ? place.connect(socket) : errno; error != 0) {
        return host::Error{GRAFT_ERROR_IO, error == ENOENT || error == ECONNREFUSED
                                               ? "no game listens there"
                                               : systemText(error)};
    }
    if (!isOfThisUser(socket)) {
        return host::Error{GRAFT_ERROR_IO, "the program that listens there is another user's"};
    }
    ::fcntl(socket, F_SETFL, 0);
    return LocalStream(std::move(state));
}

std::size_t LocalStream::read(std::span<char> into) const {
    ssize_t count = 0;
    do {
        count = ::recv(state_->socket.get(), into.data(), into.size(), 0);
    } while (count < 0 && errno == EINTR);
    return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
}

bool LocalStream::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count =
            ::send(state_->socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return true;
}

bool LocalStream::hasHungUp() const {
    pollfd watched{state_->socket.get(), 0, 0};
    return ::poll(&watched, 1, 0) > 0;
}

void LocalStream::cancel() const {
    ::shutdown(state_->socket.get(), SHUT_RDWR);
}

struct LocalListener::State {
    explicit State(const std::filesystem::path& path) : place(path) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        // Somebody may have deleted the socket, and another game may have the name by now.
        const std::optional<struct stat> found = made ? place.find() : std::nullopt;
        if (found && found->st_ino == made->st_ino && found->st_dev == made->st_dev) {
            place.remove();
        }
    }

    SocketPlace place;
    OwnedDescriptor socket{newSocket()};
    int error = socket.get() < 0 ? errno : place.error();
    std::optional<struct stat> made;
    std::atomic<bool> isCancelled = false;
};

host::Result<LocalListener> LocalListener::open(const std::filesystem::path& path) {
    auto state = std::make_shared<State>(path);
    if (const std::string problem =
            state->error != 0 ? systemText(state->error) : makeRoom(state->place);
        !problem.empty()) {
        return host::Error{GRAFT_ERROR_IO, problem};
    }
    // The file gets the mode that the socket has, so it is never open to others.
    const int socket = state->socket.get();
    int error = ::fchmod(socket, S_IRUSR | S_IWUSR) == 0 ? state->place.bind(socket) : errno;
    if (error == 0) {
        state->made = state->place.find();
        error = ::listen(socket, SOMAXCONN) == 0 ? 0 : errno;
    }
    if (error != 0) {
        return host::Error{GRAFT_ERROR_IO, systemText(error)};
    }
    return LocalListener(std::move(state));
}

std::optional<LocalStream> LocalListener::accept() const {
    while (!state_->isCancelled) {
        auto client = std::make_shared<LocalStream::State>(
            ::accept4(state_->socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (client->socket.get() >= 0 && isOfThisUser(client->socket.get())) {
            return LocalStream(std::move(client));
        }
        if (client->socket.get() < 0 && !state_->isCancelled) {
            // As when the process has no descriptor left.
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }
    return std::nullopt;
}

void LocalListener::cancel() const {
    state_->isCancelled = true;
    ::shutdown(state_->socket.get(), SHUT_RDWR);
}

}  // namespace graft::tools
