#include <graft/host/directory_watch.hpp>

#include "os/windows/system.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace graft::host {

/// The system's notices of one directory. The system writes into this object while it exists.
class DirectoryNotices {
public:
    DirectoryNotices(std::filesystem::path directory, HANDLE port, ULONG_PTR key, bool isTree)
        : path_(std::move(directory)), port_(port), key_(key), isTree_(isTree) {}
    DirectoryNotices(const DirectoryNotices&) = delete;
    DirectoryNotices& operator=(const DirectoryNotices&) = delete;
    ~DirectoryNotices() {
        DWORD size = 0;
        if (isPending_) {
            ::CancelIoEx(directory_.get(), &request_);
            ::GetOverlappedResult(directory_.get(), &request_, &size, TRUE);
        }
    }

    ULONG_PTR key() const { return key_; }

    /// Returns whether it had to open the directory, and gets notices from now on.
    bool requestChanges() {
        if (isPending_) {
            return false;
        }
        const bool isNew = !directory_;
        if (isNew) {
            directory_ = openPath(path_, FILE_LIST_DIRECTORY, shareAll, FILE_FLAG_OVERLAPPED);
            if (!directory_ ||
                ::CreateIoCompletionPort(directory_.get(), port_, key_, 0) == nullptr) {
                directory_ = SystemHandle();
                return false;
            }
        }
        request_ = {};
        request_.hEvent = completed_.get();
        const DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE |
                              (isTree_ ? FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE : 0);
        isPending_ = ::ReadDirectoryChangesW(directory_.get(), buffer_.data(), sizeof(buffer_),
                                             isTree_ ? TRUE : FALSE, changes, nullptr, &request_,
                                             nullptr) != FALSE;
        if (!isPending_) {
            directory_ = SystemHandle();
        }
        return isNew && isPending_;
    }

    /// Call it once the completion port has returned its key.
    std::vector<DirectoryWatch::Notice> take() {
        using Kind = DirectoryWatch::Notice::Kind;
        isPending_ = false;
        DWORD size = 0;
        // An open handle would keep the name of a deleted directory from being used again. It would
        // also follow a tree that was moved away.
        if (::GetOverlappedResult(directory_.get(), &request_, &size, TRUE) == FALSE || isTree_) {
            directory_ = SystemHandle();
            return {{Kind::other, path_}};
        }
        std::vector<DirectoryWatch::Notice> files;
        // Wine does not align them.
        constexpr std::size_t beforeName = offsetof(FILE_NOTIFY_INFORMATION, FileName);
        for (std::string_view rest(buffer_.data(), size); rest.size() >= beforeName;) {
            FILE_NOTIFY_INFORMATION notice{};
            rest.copy(reinterpret_cast<char*>(&notice), beforeName);
            std::wstring name(notice.FileNameLength / sizeof(wchar_t), L'\0');
            rest.copy(reinterpret_cast<char*>(name.data()), name.size() * sizeof(wchar_t),
                      beforeName);
            files.push_back({Kind::file, path_ / name});
            rest.remove_prefix(notice.NextEntryOffset != 0
                                   ? std::min<std::size_t>(notice.NextEntryOffset, rest.size())
                                   : rest.size());
        }
        return files;
    }

private:
    std::filesystem::path path_;
    HANDLE port_;
    ULONG_PTR key_;
    bool isTree_;
    SystemHandle directory_;
    SystemHandle completed_{::CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    OVERLAPPED request_{};
    bool isPending_ = false;
    alignas(DWORD) std::array<char, 1U << 14U> buffer_{};
};

// A completion port, because one wait can be for no more than 64 events.
struct DirectoryWatch::State {
    static constexpr ULONG_PTR interruption = 0;
    static constexpr ULONG_PTR waking = 1;

    /// No key is used twice, since the port may still have a notice of a removed directory.
    ULONG_PTR lastKey = waking;
    SystemHandle port{::CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1)};
    std::map<std::filesystem::path, DirectoryNotices> directories;
};

DirectoryWatch::DirectoryWatch(Scope scope) : scope_(scope), state_(std::make_unique<State>()) {}
DirectoryWatch::~DirectoryWatch() = default;

bool DirectoryWatch::add(const std::filesystem::path& directory) {
    return state_->directories
        .try_emplace(directory, directory, state_->port.get(), ++state_->lastKey,
                     scope_ == Scope::tree)
        .first->second.requestChanges();
}

void DirectoryWatch::remove(const std::filesystem::path& directory) {
    state_->directories.erase(directory);
}

std::vector<DirectoryWatch::Notice> DirectoryWatch::wait(std::chrono::milliseconds timeout) {
    const auto milliseconds = static_cast<DWORD>(timeout.count());
    DWORD size = 0;
    ULONG_PTR key = 0;
    OVERLAPPED* request = nullptr;
    const BOOL woken =
        ::GetQueuedCompletionStatus(state_->port.get(), &size, &key, &request, milliseconds);
    if (request != nullptr) {
        const auto found = std::ranges::find(state_->directories, key,
                                             [](const auto& each) { return each.second.key(); });
        return found != state_->directories.end() ? found->second.take() : std::vector<Notice>();
    }
    if (woken != FALSE && key == State::interruption) {
        interrupt();  // For the later waits.
    } else if (!state_->port) {
        ::Sleep(milliseconds);
    }
    return {};
}

void DirectoryWatch::wake() {
    ::PostQueuedCompletionStatus(state_->port.get(), 0, State::waking, nullptr);
}

void DirectoryWatch::interrupt() {
    ::PostQueuedCompletionStatus(state_->port.get(), 0, State::interruption, nullptr);
}

}  // namespace graft::host
