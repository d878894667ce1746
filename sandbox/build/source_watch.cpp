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
    std::set<fs::path> files;
    return addTree(resolved(folder), files);
}

bool SourceWatch::isPassedOver(const fs::path& folder) const {
    std::error_code error;
    return folder.filename().string().starts_with('.') || ignored_.contains(folder) ||
           fs::exists(folder / "CMakeCache.txt", error) ||
           fs::exists(folder / "CACHEDIR.TAG", error);
}

host::Status SourceWatch::addTree(const fs::path& folder, std::set<fs::path>& files) {
    const int watch = ::inotify_add_watch(
        notices_, folder.c_str(),
        IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ONLYDIR);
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
            files.insert(entry->path());
        } else if (!isPassedOver(entry->path()) && ::access(entry->path().c_str(), R_OK) == 0) {
            status = addTree(entry->path(), files);
        }
    }
    return status;
}

void SourceWatch::readNotices(std::set<fs::path>& files) {
    std::array<char, 1U << 14U> buffer{};
    for (ssize_t size = 0; (size = ::read(notices_, buffer.data(), buffer.size())) > 0;) {
        inotify_event notice{};
        for (const char* at = buffer.data(); at < buffer.data() + size;
             at += sizeof(notice) + notice.len) {
            std::memcpy(&notice, at, sizeof(notice));
            const auto folder = folders_.find(notice.wd);
            if (folder == folders_.end() || notice.len == 0) {
                continue;
            }
            const fs::path path = folder->second / (at + sizeof(notice));
            const bool isFolder = (notice.mask & IN_ISDIR) != 0;
            if (isFolder && (notice.mask & (IN_CREATE | IN_MOVED_TO)) != 0 && !isPassedOver(path)) {
                (void)addTree(path, files);  // It may be gone again.
            } else if (!isFolder && (notice.mask & IN_CREATE) == 0) {
                files.insert(path);
            }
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

std::vector<fs::path> SourceWatch::wait(std::chrono::milliseconds timeout) {
    // An editor saves in several steps, and "save all" several files.
    constexpr int quietMilliseconds = 10;
    constexpr int mostRounds = 20;
    std::set<fs::path> files;
    pollfd watched{notices_, POLLIN, 0};
    int patience = static_cast<int>(timeout.count());
    for (int round = 0; round != mostRounds && ::poll(&watched, 1, patience) > 0; ++round) {
        readNotices(files);
        patience = quietMilliseconds;
    }
    std::vector<fs::path> changed;
    std::ranges::copy_if(files, std::back_inserter(changed),
                         [&](const fs::path& file) { return isSource(file) && hasChanged(file); });
    return changed;
}

}  // namespace graft::sandbox
