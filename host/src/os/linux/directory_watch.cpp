#include <graft/host/directory_watch.hpp>

#include "os/linux/descriptor.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

namespace graft::host {

// If a descriptor cannot be had, poll skips it, and each wait lasts until its timeout.
struct DirectoryWatch::State {
    /// Ends the watches that `test(id, path)` accepts. Returns whether there were any.
    bool dropIf(const auto& test) {
        const auto drops = [&](const auto& each) {
            const bool isDropped = test(each.first, each.second);
            if (isDropped) {
                ::inotify_rm_watch(events.number(), each.first);
            }
            return isDropped;
        };
        return std::erase_if(watched, drops) != 0;
    }

    Notice noticeOf(const inotify_event& event, const char* name);

    std::map<int, std::filesystem::path> watched;
    Descriptor events{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    Descriptor interruption{::eventfd(0, EFD_CLOEXEC)};
    Descriptor waking{::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)};
};

DirectoryWatch::Notice DirectoryWatch::State::noticeOf(const inotify_event& event,
                                                       const char* name) {
    using enum Notice::Kind;
    const auto has = [&](std::uint32_t bits) { return (event.mask & bits) != 0; };
    if (has(IN_Q_OVERFLOW)) {
        watched.clear();  // Folders may have moved. A folder that is added again keeps its watch.
        return {overflow, {}};
    }
    // The watch has ended, or its folder was not added again after an overflow.
    if (has(IN_IGNORED) || !watched.contains(event.wd)) {
        ::inotify_rm_watch(events.number(), event.wd);
        watched.erase(event.wd);
        return {other, {}};
    }
    const std::filesystem::path path =
        event.len != 0 ? watched[event.wd] / name : watched[event.wd];
    if (has(IN_MOVE_SELF) || (has(IN_ISDIR) && has(IN_MOVED_FROM))) {
        const auto isInside = [&](int /*id*/, const std::filesystem::path& folder) {
            return std::ranges::mismatch(path, folder).in1 == path.end();
        };
        return {dropIf(isInside) ? folderMovedAway : other, path};
    }
    if (has(IN_ISDIR)) {
        return {has(IN_CREATE | IN_MOVED_TO) ? folderAdded : other, path};
    }
    return {has(IN_CREATE) ? other : file, path};
}

DirectoryWatch::DirectoryWatch(Scope scope) : scope_(scope), state_(std::make_unique<State>()) {}
DirectoryWatch::~DirectoryWatch() = default;

bool DirectoryWatch::add(const std::filesystem::path& directory) {
    // Looking at a file may close a nameless file beside it, which must not end the next wait.
    constexpr std::uint32_t writes = IN_CLOSE_WRITE | IN_MOVED_TO | IN_EXCL_UNLINK;
    constexpr std::uint32_t tree = IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_MOVE_SELF;
    const int id = ::inotify_add_watch(state_->events.number(), directory.c_str(),
                                       scope_ == Scope::tree ? tree | IN_ONLYDIR : writes);
    // The path may lead to another folder now. A tree gets a notice of such a move.
    if (scope_ == Scope::writes) {
        state_->dropIf([&](int old, const auto& path) { return old != id && path == directory; });
    }
    return id >= 0 && state_->watched.insert_or_assign(id, directory).second;
}

void DirectoryWatch::remove(const std::filesystem::path& directory) {
    state_->dropIf([&](int /*id*/, const auto& path) { return path == directory; });
}

std::vector<DirectoryWatch::Notice> DirectoryWatch::wait(std::chrono::milliseconds timeout) {
    const int events = state_->events.number();
    std::array<pollfd, 3> sources{{{events, POLLIN, 0},
                                   {state_->interruption.number(), POLLIN, 0},
                                   {state_->waking.number(), POLLIN, 0}}};
    ::poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));
    eventfd_t wakes = 0;
    ::eventfd_read(state_->waking.number(), &wakes);

    std::vector<Notice> notices;
    std::array<char, 16384> buffer{};
    ssize_t size = 0;
    do {
        size = ::read(events, buffer.data(), buffer.size());
        inotify_event event{};
        for (std::size_t at = 0; std::cmp_less(at, size); at += sizeof(event) + event.len) {
            std::memcpy(&event, &buffer[at], sizeof(event));
            notices.push_back(state_->noticeOf(event, &buffer[at] + sizeof(event)));
        }
    } while (size > 0 && scope_ == Scope::tree);
    return notices;
}

void DirectoryWatch::wake() {
    ::eventfd_write(state_->waking.number(), 1);
}

void DirectoryWatch::interrupt() {
    ::eventfd_write(state_->interruption.number(), 1);
}

}  // namespace graft::host
