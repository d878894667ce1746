#include "system/tree_watch.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <map>

namespace graft::sandbox {
namespace {

namespace fs = std::filesystem;

class InotifyWatch final : public TreeWatch {
public:
    explicit InotifyWatch(Filter isPassedOver) : isPassedOver_(std::move(isPassedOver)) {}
    InotifyWatch(const InotifyWatch&) = delete;
    InotifyWatch& operator=(const InotifyWatch&) = delete;
    ~InotifyWatch() override { ::close(notices_); }

    host::Status add(const fs::path& root) override {
        roots_.insert(root);
        TreeNews old;
        return addTree(root, old);
    }

    bool collect(std::chrono::milliseconds timeout, TreeNews& news) override {
        pollfd watched{notices_, POLLIN, 0};
        const bool hasNotices = ::poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
        readNotices(news);
        findLostRoots(news);
        return hasNotices;
    }

private:
    host::Status addTree(const fs::path& folder, TreeNews& news);
    void readNotices(TreeNews& news);
    void follow(std::uint32_t what, const fs::path& path, TreeNews& news);
    void dropTree(const fs::path& folder, TreeNews& news);
    void findLostRoots(TreeNews& news);

    Filter isPassedOver_;
    int notices_ = ::inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    std::map<int, fs::path> folders_;
    std::set<fs::path> roots_;
};

host::Status InotifyWatch::addTree(const fs::path& folder, TreeNews& news) {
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
            news.touched.insert(entry->path());
        } else if (!isPassedOver_(entry->path()) && ::access(entry->path().c_str(), R_OK) == 0) {
            status = addTree(entry->path(), news);
        }
    }
    return status;
}

void InotifyWatch::readNotices(TreeNews& news) {
    std::array<char, 1U << 14U> buffer{};
    for (ssize_t size = 0; (size = ::read(notices_, buffer.data(), buffer.size())) > 0;) {
        inotify_event notice{};
        for (const char* at = buffer.data(); at < buffer.data() + size;
             at += sizeof(notice) + notice.len) {
            std::memcpy(&notice, at, sizeof(notice));
            const auto folder = folders_.find(notice.wd);
            if ((notice.mask & IN_Q_OVERFLOW) != 0) {
                news.hasOverflowed = true;
            } else if (folder != folders_.end() && (notice.mask & IN_IGNORED) != 0) {
                folders_.erase(folder);
            } else if (folder != folders_.end()) {
                follow(notice.mask,
                       notice.len != 0 ? folder->second / (at + sizeof(notice)) : folder->second,
                       news);
            }
        }
    }
}

void InotifyWatch::follow(std::uint32_t what, const fs::path& path, TreeNews& news) {
    const bool isFolder = (what & IN_ISDIR) != 0;
    if ((what & IN_MOVE_SELF) != 0 || (isFolder && (what & IN_MOVED_FROM) != 0)) {
        dropTree(path, news);
    } else if (isFolder && (what & (IN_CREATE | IN_MOVED_TO)) != 0 && !isPassedOver_(path)) {
        (void)addTree(path, news);  // It may be gone again.
    } else if (!isFolder && (what & IN_CREATE) == 0) {
        news.touched.insert(path);
    }
}

void InotifyWatch::dropTree(const fs::path& folder, TreeNews& news) {
    for (const auto& [watch, path] : folders_) {
        if (isInside(path, folder)) {
            ::inotify_rm_watch(notices_, watch);
        }
    }
    if (std::erase_if(folders_, [&](const auto& each) { return isInside(each.second, folder); }) !=
        0) {
        news.foldersMovedAway.insert(folder);
    }
}

// Such as one that a checkout has deleted and made again.
void InotifyWatch::findLostRoots(TreeNews& news) {
    for (const fs::path& root : roots_) {
        if (std::ranges::none_of(folders_, [&](const auto& each) { return each.second == root; })) {
            (void)addTree(root, news);
        }
    }
}

}  // namespace

std::unique_ptr<TreeWatch> TreeWatch::make(Filter isPassedOver) {
    return std::make_unique<InotifyWatch>(std::move(isPassedOver));
}

}  // namespace graft::sandbox
