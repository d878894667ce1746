#include "source_watch.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

namespace graft::sandbox {
namespace {

namespace fs = std::filesystem;

bool isSource(const fs::path& file) {
    constexpr auto endings = std::to_array<std::string_view>(
        {".c", ".cc", ".cpp", ".cxx", ".cppm", ".ixx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl",
         ".ipp", ".tpp", ".rs", ".zig", ".cmake", ".mk"});
    constexpr auto names = std::to_array<std::string_view>(
        {"CMakeLists.txt", "Makefile", "meson.build", "Cargo.toml"});
    const std::string name = file.filename().string();
    return !name.starts_with('.') && (std::ranges::count(endings, file.extension().string()) != 0 ||
                                      std::ranges::count(names, name) != 0);
}

fs::path resolved(const fs::path& folder) {
    std::error_code error;
    const fs::path path = fs::canonical(folder, error);
    return error ? folder : path;
}

}  // namespace

SourceWatch::SourceWatch() : notices_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

SourceWatch::~SourceWatch() {
    ::close(notices_);
}

void SourceWatch::ignore(const fs::path& folder) {
    ignored_.insert(resolved(folder));
}

host::Status SourceWatch::add(const fs::path& folder) {
    host::Status status = addTree(*roots_.insert(resolved(folder)).first);
    touched_.clear();  // What is there at the start is no news.
    return status;
}

bool SourceWatch::isPassedOver(const fs::path& folder) const {
    std::error_code error;
    return folder.filename().string().starts_with('.') || ignored_.contains(folder) ||
           fs::exists(folder / "CMakeCache.txt", error) ||
           fs::exists(folder / "CACHEDIR.TAG", error);
}

host::Status SourceWatch::addTree(const fs::path& folder) {
    const int watch = ::inotify_add_watch(notices_, folder.c_str(),
                                          IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE |
                                              IN_DELETE | IN_MOVE_SELF | IN_ONLYDIR);
    if (watch < 0) {
        const bool isLimit = errno == ENOSPC || notices_ < 0;
        return host::Error{GRAFT_ERROR_IO, "cannot watch " + folder.string() + ": " +
                                               (isLimit ? "the system's limit on inotify is reached"
                                                        : std::generic_category().message(errno))};
    }
    folders_[watch] = folder;
    host::Status status;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); status && !error && entry != fs::end(entry);
         entry.increment(error)) {
        std::error_code ignored;
        if (!fs::is_directory(entry->symlink_status(ignored))) {
            touched_.insert(entry->path());
        } else if (!isPassedOver(entry->path()) && ::access(entry->path().c_str(), R_OK) == 0) {
            status = addTree(entry->path());
        }
    }
    return status;
}

void SourceWatch::readNotices() {
    std::array<char, 1U << 14U> buffer{};
    for (ssize_t size = 0; (size = ::read(notices_, buffer.data(), buffer.size())) > 0;) {
        inotify_event notice{};
        for (const char* at = buffer.data(); at < buffer.data() + size;
             at += sizeof(notice) + notice.len) {
            std::memcpy(&notice, at, sizeof(notice));
            const auto folder = folders_.find(notice.wd);
            if ((notice.mask & IN_Q_OVERFLOW) != 0) {
                hasOverflowed_ = true;
            } else if (folder != folders_.end() && (notice.mask & IN_IGNORED) != 0) {
                folders_.erase(folder);
            } else if (folder != folders_.end()) {
                follow(notice.mask,
                       notice.len != 0 ? folder->second / (at + sizeof(notice)) : folder->second);
            }
        }
    }
}

void SourceWatch::follow(std::uint32_t what, const fs::path& path) {
    const bool isFolder = (what & IN_ISDIR) != 0;
    if ((what & IN_MOVE_SELF) != 0 || (isFolder && (what & IN_MOVED_FROM) != 0)) {
        dropTree(path);
    } else if (isFolder && (what & (IN_CREATE | IN_MOVED_TO)) != 0 && !isPassedOver(path)) {
        (void)addTree(path);  // It may be gone again.
    } else if (!isFolder && (what & IN_CREATE) == 0) {
        touched_.insert(path);
    }
}

void SourceWatch::dropTree(const fs::path& folder) {
    const auto isInside = [&](const fs::path& path) {
        return std::ranges::mismatch(folder, path).in1 == folder.end();
    };
    for (const auto& [watch, path] : folders_) {
        if (isInside(path)) {
            ::inotify_rm_watch(notices_, watch);
        }
    }
    if (std::erase_if(folders_, [&](const auto& each) { return isInside(each.second); }) != 0) {
        movedAway_.insert(folder);
    }
    std::erase_if(digests_, [&](const auto& each) { return isInside(each.first); });
}

// Such as one that a checkout has deleted and made again.
void SourceWatch::findLostRoots() {
    for (const fs::path& root : roots_) {
        if (std::ranges::none_of(folders_, [&](const auto& each) { return each.second == root; })) {
            (void)addTree(root);
        }
    }
}

bool SourceWatch::hasChanged(const fs::path& file) {
    std::ostringstream content;
    if (std::error_code error; fs::is_regular_file(file, error)) {
        content << std::ifstream(file, std::ios::binary).rdbuf();
    }
    const std::size_t digest = std::hash<std::string>()(content.str());
    const auto [known, isNew] = digests_.try_emplace(file, digest);
    return isNew || std::exchange(known->second, digest) != digest;
}

void SourceWatch::forgetMoves() {
    readNotices();
    movedAway_.clear();
}

std::vector<fs::path> SourceWatch::wait(std::chrono::milliseconds timeout) {
    // An editor saves in several steps, and "save all" several files.
    constexpr int quietMilliseconds = 10;
    constexpr int mostRounds = 20;
    pollfd watched{notices_, POLLIN, 0};
    int patience = touched_.empty() ? static_cast<int>(timeout.count()) : quietMilliseconds;
    for (int round = 0; round != mostRounds && ::poll(&watched, 1, patience) > 0; ++round) {
        readNotices();
        patience = quietMilliseconds;
    }
    findLostRoots();
    std::vector<fs::path> changed;
    std::ranges::copy_if(std::exchange(touched_, {}), std::back_inserter(changed),
                         [&](const fs::path& file) { return isSource(file) && hasChanged(file); });
    std::ranges::copy(std::exchange(movedAway_, {}), std::back_inserter(changed));
    if (std::exchange(hasOverflowed_, false)) {
        std::ranges::copy(roots_, std::back_inserter(changed));
    }
    return changed;
}

}  // namespace graft::sandbox
