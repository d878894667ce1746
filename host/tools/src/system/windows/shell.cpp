#include "system/shell.hpp"

#include <graft/host/paths.hpp>

#include <windows.h>

#include <array>
#include <chrono>
#include <memory>
#include <optional>

namespace graft::tools {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&::CloseHandle)>;

OwnedHandle owned(HANDLE handle) {
    return {handle != INVALID_HANDLE_VALUE ? handle : nullptr, ::CloseHandle};
}

std::filesystem::path systemFolder() {
    std::array<wchar_t, MAX_PATH> folder{};
    ::GetSystemDirectoryW(folder.data(), MAX_PATH);
    return folder.data();
}

host::ProcessOptions cmdRunning(const std::string& switches, const std::string& command,
                                const std::filesystem::path& folder) {
    // With /s it takes away the outer quotes and leaves the rest as it is.
    return {systemFolder() / L"cmd.exe", {"cmd", switches, "/s /c", '"' + command + '"'}, folder};
}

/// The folder's volume and file index. Nothing if it cannot be opened.
std::optional<std::array<DWORD, 3>> identityOf(const std::filesystem::path& folder) {
    const OwnedHandle handle = owned(::CreateFileW(folder.c_str(), 0, 0, nullptr, OPEN_EXISTING,
                                                   FILE_FLAG_BACKUP_SEMANTICS, nullptr));
    BY_HANDLE_FILE_INFORMATION facts{};
    if (::GetFileInformationByHandle(handle.get(), &facts) == FALSE) {
        return std::nullopt;
    }
    return std::array{facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow};
}

/// `cmd` refuses to start in a folder such as \\server\share, and takes the Windows folder instead.
/// Its `pushd` gives the share a drive letter. A second `cmd` holds that letter until its input
/// closes, so the letter is given back even if the command or the game is killed.
class MappedShare {
public:
    explicit MappedShare(const std::filesystem::path& folder) {
        HANDLE reading = nullptr;
        HANDLE writing = nullptr;
        ::CreatePipe(&reading, &writing, nullptr, 0);
        const OwnedHandle theirInput = owned(reading);
        input_ = owned(writing);
        ::SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        // With /u it prints UTF-16.
        host::ProcessOptions options = cmdRunning("/d /u /e:on /v:off",
                                                  "pushd " + quotedForShell(host::utf8Of(folder)) +
                                                      " 2>nul && (cd & set /p end= >nul & popd)",
                                                  systemFolder());
        options.input = reinterpret_cast<std::intptr_t>(reading);
        holder_ = host::Process::start(options);
        std::string printed;
        for (bool isRunning = static_cast<bool>(holder_); isRunning;) {
            isRunning = !holder_->hasEnded();
            holder_->read(printed);
            std::wstring text(printed.size() / sizeof(wchar_t), L'\0');
            printed.copy(reinterpret_cast<char*>(text.data()), text.size() * sizeof(wchar_t));
            if (const std::size_t end = text.find_first_of(L"\r\n"); end != std::wstring::npos) {
                folder_ = text.substr(0, end);
                break;
            }
        }
    }
    MappedShare(const MappedShare&) = delete;
    MappedShare& operator=(const MappedShare&) = delete;
    /// It waits, so that the next command gets the same letter. Build tools remember their paths.
    ~MappedShare() {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
        input_.reset();
        for (std::string ignored;
             holder_ && !holder_->hasEnded() && std::chrono::steady_clock::now() < deadline;) {
            holder_->read(ignored);
        }
    }

    /// The folder on the mapped drive. Empty if `cmd` has not printed it.
    const std::filesystem::path& folder() const { return folder_; }

private:
    OwnedHandle input_ = owned(nullptr);
    host::Result<host::Process> holder_ = host::Error();
    std::filesystem::path folder_;
};

/// An empty path means the working folder. The standard library does not know UNC paths under
/// MinGW.
std::filesystem::path fullPathOf(const std::filesystem::path& folder) {
    std::wstring full(UNICODE_STRING_MAX_CHARS, L'\0');
    full.resize(::GetFullPathNameW(folder.empty() ? L"." : folder.c_str(),
                                   static_cast<DWORD>(full.size()), full.data(), nullptr));
    return full;
}

ShellResult runOnDrive(const std::string& command, const std::filesystem::path& folder,
                       const std::atomic<bool>& cancelled) {
    ShellResult result = runShellProcess(cmdRunning("/d", command, folder), cancelled);
    std::erase(result.output, '\r');
    return result;
}

}  // namespace

ShellResult runShell(const std::string& command, const std::filesystem::path& folder,
                     const std::atomic<bool>& cancelled) {
    const std::filesystem::path full = fullPathOf(folder);
    if (!full.native().starts_with(LR"(\\)")) {
        return runOnDrive(command, folder, cancelled);
    }
    const MappedShare share(full);
    if (!share.folder().is_absolute() || identityOf(share.folder()) != identityOf(full)) {
        return {"it could not be started: cmd needs a drive letter for " + host::utf8Of(full) +
                    ", and could not give it one; map the share to a drive",
                {}};
    }
    return runOnDrive(command, share.folder(), cancelled);
}

std::string quotedForShell(std::string_view word) {
    if (word.find_first_of(" \t&|<>^(),;=!%") == std::string_view::npos) {
        return std::string(word);
    }
    // No file's name has a quote. Variables are expanded even between quotes.
    std::string text = "\"";
    for (const char letter : word) {
        text += letter == '%' ? R"("^%")" : std::string(1, letter);
    }
    return text + "\"";
}

}  // namespace graft::tools
