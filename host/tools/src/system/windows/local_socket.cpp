#include "system/local_socket.hpp"

#include <windows.h>

#include <aclapi.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <vector>

namespace graft::tools {
namespace {

using PipeHandle = std::unique_ptr<void, decltype(&::CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&::LocalFree)>;

constexpr DWORD pipeBuffer = 1U << 16U;

PipeHandle keep(HANDLE handle) {
    return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, ::CloseHandle};
}

PipeHandle newEvent() {
    return keep(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
}

host::Error lastFailure() {
    return {GRAFT_ERROR_IO, std::system_category().message(static_cast<int>(::GetLastError()))};
}

/// A pipe's own name stays. Any other path names a pipe of this machine, by its full spelling.
host::Result<std::wstring> pipeNameOf(const std::filesystem::path& path) {
    constexpr std::wstring_view pipes = LR"(\\.\pipe\)";
    constexpr std::size_t longest = 256;
    std::wstring name = path.native();
    if (!name.empty() && !name.starts_with(pipes)) {
        std::wstring full(UNICODE_STRING_MAX_CHARS, L'\0');
        full.resize(::GetFullPathNameW(name.c_str(), static_cast<DWORD>(full.size()), full.data(),
                                       nullptr));
        std::ranges::replace(full, L'\\', L'|');
        name = std::wstring(pipes) + L"graft|" + full;
    }
    if (name.size() <= pipes.size() || name.size() > longest) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                           "the name is empty, or too long for a pipe"};
    }
    return name;
}

/// Empty if it fails.
std::wstring textOfSid(PSID sid) {
    LPWSTR text = nullptr;
    const LocalMemory owner(::ConvertSidToStringSidW(sid, &text) != FALSE ? text : nullptr,
                            ::LocalFree);
    return owner ? text : L"";
}

std::wstring userOfProcess(HANDLE process) {
    HANDLE opened = nullptr;
    ::OpenProcessToken(process, TOKEN_QUERY, &opened);
    const PipeHandle token = keep(opened);
    std::vector<TOKEN_USER> room(1 + SECURITY_MAX_SID_SIZE / sizeof(TOKEN_USER) + 1);
    DWORD size = 0;
    return ::GetTokenInformation(token.get(), TokenUser, room.data(),
                                 static_cast<DWORD>(room.size() * sizeof(TOKEN_USER)),
                                 &size) != FALSE
               ? textOfSid(room.front().User.Sid)
               : L"";
}

/// Another user could have made a pipe of that name first, but not with this owner.
bool isOwnedByThisUser(HANDLE pipe) {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (::GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr,
                          nullptr, nullptr, &descriptor) != ERROR_SUCCESS) {
        return false;
    }
    const LocalMemory memory(descriptor, ::LocalFree);
    const std::wstring user = userOfProcess(::GetCurrentProcess());
    return !user.empty() && textOfSid(owner) == user;
}

/// Begins an operation, and waits for it or for `cancelled`. Gives its bytes if it has succeeded.
template <class Begin>
std::optional<DWORD> await(HANDLE pipe, HANDLE cancelled, Begin begin) {
    const PipeHandle done = newEvent();
    OVERLAPPED operation{};
    operation.hEvent = done.get();
    if (!done || ::WaitForSingleObject(cancelled, 0) == WAIT_OBJECT_0) {
        return std::nullopt;
    }
    if (begin(&operation) == FALSE) {
        if (const DWORD error = ::GetLastError(); error != ERROR_IO_PENDING) {
            // A client may come, and even go, before the server waits for one.
            return error == ERROR_PIPE_CONNECTED || error == ERROR_NO_DATA ? std::optional<DWORD>(0)
                                                                           : std::nullopt;
        }
        const std::array events{done.get(), cancelled};
        if (::WaitForMultipleObjects(2, events.data(), FALSE, INFINITE) != WAIT_OBJECT_0) {
            ::CancelIoEx(pipe, &operation);
        }
    }
    DWORD count = 0;
    return ::GetOverlappedResult(pipe, &operation, &count, TRUE) != FALSE ? std::optional(count)
                                                                          : std::nullopt;
}

}  // namespace

struct LocalStream::State {
    explicit State(PipeHandle opened) : pipe(std::move(opened)) {}

    PipeHandle pipe;
    PipeHandle cancelled = newEvent();
};

host::Result<LocalStream> LocalStream::connect(const std::filesystem::path& path) {
    const host::Result<std::wstring> name = pipeNameOf(path);
    if (!name) {
        return name.error();
    }
    // The game may learn who the client is, but may not act as that user.
    PipeHandle pipe = keep(::CreateFileW(
        name->c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
        FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
    if (!pipe) {
        return ::GetLastError() == ERROR_FILE_NOT_FOUND
                   ? host::Error{GRAFT_ERROR_IO, "no game listens there"}
                   : lastFailure();
    }
    if (!isOwnedByThisUser(pipe.get())) {
        return host::Error{GRAFT_ERROR_IO, "the program that listens there is another user's"};
    }
    return LocalStream(std::make_shared<State>(std::move(pipe)));
}

std::size_t LocalStream::read(std::span<char> into) const {
    HANDLE pipe = state_->pipe.get();
    return await(pipe, state_->cancelled.get(),
                 [&](OVERLAPPED* operation) {
                     return ::ReadFile(pipe, into.data(), static_cast<DWORD>(into.size()), nullptr,
                                       operation);
                 })
        .value_or(0);
}

bool LocalStream::write(std::string_view bytes) const {
    HANDLE pipe = state_->pipe.get();
    while (!bytes.empty()) {
        const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), pipeBuffer));
        const DWORD count = await(pipe, state_->cancelled.get(), [&](OVERLAPPED* operation) {
                                return ::WriteFile(pipe, bytes.data(), size, nullptr, operation);
                            }).value_or(0);
        if (count == 0) {
            return false;
        }
        bytes.remove_prefix(count);
    }
    return true;
}

bool LocalStream::hasHungUp() const {
    return ::PeekNamedPipe(state_->pipe.get(), nullptr, 0, nullptr, nullptr, nullptr) == FALSE;
}

void LocalStream::cancel() const {
    ::SetEvent(state_->cancelled.get());
}

struct LocalListener::State {
    /// Each client has an instance of its own.
    PipeHandle newInstance(DWORD flags) const {
        SECURITY_ATTRIBUTES attributes{sizeof(attributes), access.get(), FALSE};
        return keep(
            ::CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                               PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS,
                               PIPE_UNLIMITED_INSTANCES, pipeBuffer, pipeBuffer, 0, &attributes));
    }

    std::wstring name;
    LocalMemory access{nullptr, ::LocalFree};
    PipeHandle waiting = keep(nullptr);
    PipeHandle cancelled = newEvent();
};

host::Result<LocalListener> LocalListener::open(const std::filesystem::path& path) {
    const host::Result<std::wstring> name = pipeNameOf(path);
    if (!name) {
        return name.error();
    }
    const std::wstring user = userOfProcess(::GetCurrentProcess());
    const std::wstring onlyThisUser = L"O:" + user + L"D:P(A;;GA;;;" + user + L")";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(
            onlyThisUser.c_str(), SDDL_REVISION_1, &descriptor, nullptr) == FALSE) {
        return lastFailure();
    }
    auto state = std::make_shared<State>();
    state->access.reset(descriptor);
    state->name = *name;
    state->waiting = state->newInstance(FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (!state->waiting) {
        return ::GetLastError() == ERROR_ACCESS_DENIED
                   ? host::Error{GRAFT_ERROR_IO, "another program listens there"}
                   : lastFailure();
    }
    return LocalListener(std::move(state));
}

std::optional<LocalStream> LocalListener::accept() const {
    constexpr DWORD millisecondsAfterFailure = 20;
    HANDLE cancelled = state_->cancelled.get();
    do {
        HANDLE pipe = state_->waiting.get();
        const bool hasClient = await(pipe, cancelled, [&](OVERLAPPED* operation) {
                                   return ::ConnectNamedPipe(pipe, operation);
                               }).has_value();
        // The next instance comes first, so that the name is never free for another program.
        PipeHandle instance = std::exchange(state_->waiting, state_->newInstance(0));
        if (hasClient) {
            return LocalStream(std::make_shared<LocalStream::State>(std::move(instance)));
        }
    } while (::WaitForSingleObject(cancelled, millisecondsAfterFailure) == WAIT_TIMEOUT);
    return std::nullopt;
}

void LocalListener::cancel() const {
    ::SetEvent(state_->cancelled.get());
}

}  // namespace graft::tools
