#include "platform/directory_watch.hpp"

#include "platform/linux/descriptor.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <array>
#include <cstring>
#include <map>

namespace graft::host {

// If a descriptor cannot be had, poll skips it, and each wait lasts until its timeout.
struct DirectoryWatch::State {
    std::vector<std::filesystem::path> directories;
    std::map<int, std::filesystem::path> watched;
    Descriptor notices{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    Descriptor interruption{::eventfd(0, EFD_CLOEXEC)};
};

DirectoryWatch::DirectoryWatch(std::vector<std::filesystem::path> directories)
    : state_(std::make_unique<State>()) {
    state_->directories = std::move(directories);
    subscribe();
}

DirectoryWatch::~DirectoryWatch() = default;

// Repeated before each wait, because a clean build deletes a directory and makes it again, and a
// link may lead to another by now.
void DirectoryWatch::subscribe() {
    std::map<int, std::filesystem::path> watched;
    for (const std::filesystem::path& directory : state_->directories) {
        const int id = ::inotify_add_watch(state_->notices.number(), directory.c_str(),
                                           IN_CLOSE_WRITE | IN_MOVED_TO);
        watched.emplace(id, directory);
    }
    for (const auto& [id, directory] : state_->watched) {
        if (!watched.contains(id)) {
            ::inotify_rm_watch(state_->notices.number(), id);
        }
    }
    state_->watched = std::move(watched);
}

std::vector<std::filesystem::path> DirectoryWatch::wait(std::chrono::milliseconds timeout) {
    subscribe();
    std::array<pollfd, 2> sources{
        {{state_->notices.number(), POLLIN, 0}, {state_->interruption.number(), POLLIN, 0}}};
    ::poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));

    std::array<char, 16384> buffer{};
    const ssize_t size = ::read(state_->notices.number(), buffer.data(), buffer.size());
    std::vector<std::filesystem::path> files;
    for (std::size_t at = 0; std::cmp_less(at, size);) {
        inotify_event notice{};
        std::memcpy(&notice, &buffer[at], sizeof(notice));
        at += sizeof(notice);
        const auto directory = state_->watched.find(notice.wd);
        if (notice.len > 0 && directory != state_->watched.end()) {
            files.push_back(directory->second / &buffer[at]);
        }
        at += notice.len;
    }
    return files;
}

void DirectoryWatch::interrupt() {
    ::eventfd_write(state_->interruption.number(), 1);
}

}  // namespace graft::host
