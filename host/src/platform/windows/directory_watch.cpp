#include "platform/directory_watch.hpp"

#include "platform/windows/system.hpp"

#include <algorithm>
#include <array>
#include <list>

namespace graft::host {

/// The system's notices of one directory. It writes into this object until that ends.
class DirectoryNotices {
public:
    DirectoryNotices(std::filesystem::path directory, HANDLE port)
        : path_(std::move(directory)), port_(port) {}
    DirectoryNotices(const DirectoryNotices&) = delete;
    DirectoryNotices& operator=(const DirectoryNotices&) = delete;
    ~DirectoryNotices() {
        DWORD size = 0;
        if (isAsking_) {
            ::CancelIoEx(directory_.get(), &request_);
            ::GetOverlappedResult(directory_.get(), &request_, &size, TRUE);
        }
    }

    /// Repeated before each wait, because a clean build deletes a directory and makes it again.
    void ask() {
        if (isAsking_) {
            return;
        }
        if (!directory_) {
            directory_ = openPath(path_, FILE_LIST_DIRECTORY, shareAll, FILE_FLAG_OVERLAPPED);
            if (!directory_ ||
                ::CreateIoCompletionPort(directory_.get(), port_, reinterpret_cast<ULONG_PTR>(this),
                                         0) == nullptr) {
                directory_ = SystemHandle();
                return;
            }
        }
        request_ = {};
        request_.hEvent = answered_.get();
        isAsking_ =
            ::ReadDirectoryChangesW(directory_.get(), buffer_.data(), sizeof(buffer_), FALSE,
                                    FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE,
                                    nullptr, &request_, nullptr) != FALSE;
        if (!isAsking_) {
            directory_ = SystemHandle();
        }
    }

    /// Once the port has named this object.
    std::vector<std::filesystem::path> take() {
        isAsking_ = false;
        DWORD size = 0;
        if (::GetOverlappedResult(directory_.get(), &request_, &size, TRUE) == FALSE) {
            directory_ =
                SystemHandle();  // An open handle would keep its name from being used again.
        }
        std::vector<std::filesystem::path> files;
        // Wine does not align them.
        constexpr std::size_t beforeName = offsetof(FILE_NOTIFY_INFORMATION, FileName);
        for (std::string_view rest(buffer_.data(), size); rest.size() >= beforeName;) {
            FILE_NOTIFY_INFORMATION notice{};
            rest.copy(reinterpret_cast<char*>(&notice), beforeName);
            std::wstring name(notice.FileNameLength / sizeof(wchar_t), L'\0');
            rest.copy(reinterpret_cast<char*>(name.data()), name.size() * sizeof(wchar_t),
                      beforeName);
            files.push_back(path_ / name);
            rest.remove_prefix(notice.NextEntryOffset != 0
                                   ? std::min<std::size_t>(notice.NextEntryOffset, rest.size())
                                   : rest.size());
        }
        return files;
    }

private:
    std::filesystem::path path_;
    HANDLE port_;
    SystemHandle directory_;
    SystemHandle answered_{::CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    OVERLAPPED request_{};
    bool isAsking_ = false;
    alignas(DWORD) std::array<char, 1U << 14U> buffer_{};
};

// A completion port, because one wait can be for no more than 64 events.
struct DirectoryWatch::State {
    SystemHandle port{::CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1)};
    std::list<DirectoryNotices> directories;
};

DirectoryWatch::DirectoryWatch(std::vector<std::filesystem::path> directories)
    : state_(std::make_unique<State>()) {
    for (std::filesystem::path& directory : directories) {
        state_->directories.emplace_back(std::move(directory), state_->port.get());
    }
    subscribe();
}

DirectoryWatch::~DirectoryWatch() = default;

void DirectoryWatch::subscribe() {
    for (DirectoryNotices& notices : state_->directories) {
        notices.ask();
    }
}

std::vector<std::filesystem::path> DirectoryWatch::wait(std::chrono::milliseconds timeout) {
    subscribe();
    const auto milliseconds = static_cast<DWORD>(timeout.count());
    DWORD size = 0;
    ULONG_PTR key = 0;
    OVERLAPPED* request = nullptr;
    const BOOL woken =
        ::GetQueuedCompletionStatus(state_->port.get(), &size, &key, &request, milliseconds);
    if (request != nullptr) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the port keeps it as a number
        return reinterpret_cast<DirectoryNotices*>(key)->take();
    }
    if (woken != FALSE) {
        interrupt();  // For the later waits.
    } else if (!state_->port) {
        ::Sleep(milliseconds);
    }
    return {};
}

void DirectoryWatch::interrupt() {
    ::PostQueuedCompletionStatus(state_->port.get(), 0, 0, nullptr);
}

}  // namespace graft::host
