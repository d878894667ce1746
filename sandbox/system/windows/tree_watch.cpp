// Windows is asked only whether anything under a root has changed. A new look at the files says
// what.
#include "system/tree_watch.hpp"

#include <graft/host/paths.hpp>

#include <windows.h>

#include <array>
#include <map>
#include <vector>

namespace graft::sandbox {
namespace {

namespace fs = std::filesystem;

/// For each file, its size and when it was written.
using Listing = std::map<fs::path, std::array<DWORD, 3>>;

/// False if a folder was busy, as one is while it is renamed. Its files are then missing.
bool listTree(const fs::path& folder, const TreeWatch::Filter& isPassedOver, Listing& listing) {
    WIN32_FIND_DATAW entry{};
    HANDLE first = ::FindFirstFileW((folder / L"*").c_str(), &entry);
    if (first == INVALID_HANDLE_VALUE) {
        return ::GetLastError() != ERROR_SHARING_VIOLATION;
    }
    bool isWhole = true;
    const std::unique_ptr<void, decltype(&::FindClose)> search(first, ::FindClose);
    do {
        const std::wstring_view name = entry.cFileName;
        const fs::path path = folder / name;
        if ((entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
            listing[path] = {entry.nFileSizeLow, entry.ftLastWriteTime.dwHighDateTime,
                             entry.ftLastWriteTime.dwLowDateTime};
        } else if (name != L"." && name != L".." &&
                   (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0 &&
                   !isPassedOver(path)) {
            isWhole = listTree(path, isPassedOver, listing) && isWhole;
        }
    } while (::FindNextFileW(search.get(), &entry) != FALSE);
    return isWhole;
}

class ListingWatch final : public TreeWatch {
public:
    explicit ListingWatch(Filter isPassedOver) : isPassedOver_(std::move(isPassedOver)) {}

    host::Status add(const fs::path& root) override {
        if (roots_.size() == MAXIMUM_WAIT_OBJECTS) {
            return refusal(root, "Windows watches 64 folders at most");
        }
        if (!arm(roots_.emplace_back(Root{root}))) {
            std::error_code error;
            return refusal(root, fs::exists(root, error) ? "it is no folder that can be read"
                                                         : "No such file or directory");
        }
        listTree(root, isPassedOver_, roots_.back().listing);
        return {};
    }

    bool collect(std::chrono::milliseconds timeout, TreeNews& news) override {
        waitForAny(static_cast<DWORD>(timeout.count()));
        bool hasNotices = false;
        for (Root& root : roots_) {
            const bool wasLost = !root.notice;
            const bool isDue =
                wasLost || ::WaitForSingleObject(root.notice.get(), 0) != WAIT_TIMEOUT;
            // Armed before the look, so that nothing falls between the two.
            if (isDue && (arm(root) || !wasLost)) {
                look(root, news);
                root.latestNotice = Clock::now();
                hasNotices = true;
            } else if (root.notice && Clock::now() - root.latestNotice < afterglow) {
                hasNotices = look(root, news) || hasNotices;
            }
        }
        return hasNotices;
    }

private:
    using Clock = std::chrono::steady_clock;

    /// It goes on looking for so long after a notice. Under Wine, what is written into a folder
    /// that has only just been made gives none.
    static constexpr std::chrono::seconds afterglow{3};

    struct Root {
        fs::path path;
        /// Null while the folder is not there.
        std::unique_ptr<void, decltype(&::FindCloseChangeNotification)> notice{
            nullptr, ::FindCloseChangeNotification};
        Listing listing{};
        Clock::time_point latestNotice{};
    };

    static host::Error refusal(const fs::path& root, const char* cause) {
        return {GRAFT_ERROR_IO, "cannot watch " + host::utf8Of(root) + ": " + cause};
    }

    /// Anew each time, since the folder may be another one by now.
    static bool arm(Root& root) {
        root.notice.reset();
        HANDLE notice = ::FindFirstChangeNotificationW(
            root.path.c_str(), TRUE,
            FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE |
                FILE_NOTIFY_CHANGE_LAST_WRITE);
        root.notice.reset(notice != INVALID_HANDLE_VALUE ? notice : nullptr);
        return root.notice != nullptr;
    }

    void waitForAny(DWORD milliseconds) const {
        std::vector<HANDLE> notices;
        for (const Root& root : roots_) {
            if (root.notice) {
                notices.push_back(root.notice.get());
            }
        }
        if (notices.empty()) {
            ::Sleep(milliseconds);
        } else {
            ::WaitForMultipleObjects(static_cast<DWORD>(notices.size()), notices.data(), FALSE,
                                     milliseconds);
        }
    }

    /// Whether anything has changed.
    bool look(Root& root, TreeNews& news) const {
        Listing now;
        constexpr int mostAttempts = 20;
        for (int attempt = 1; !listTree(root.path, isPassedOver_, now) && attempt < mostAttempts;
             ++attempt) {
            now.clear();
            ::Sleep(10);
        }
        Listing different;
        std::ranges::set_symmetric_difference(root.listing, now,
                                              std::inserter(different, different.end()));
        for (const auto& [file, facts] : different) {
            std::error_code error;
            if (fs::exists(file.parent_path(), error)) {
                news.touched.insert(file);
            } else {
                news.foldersMovedAway.insert(file.parent_path());
            }
        }
        root.listing = std::move(now);
        return !different.empty();
    }

    Filter isPassedOver_;
    std::vector<Root> roots_;
};

}  // namespace

std::unique_ptr<TreeWatch> TreeWatch::make(Filter isPassedOver) {
    return std::make_unique<ListingWatch>(std::move(isPassedOver));
}

}  // namespace graft::sandbox
