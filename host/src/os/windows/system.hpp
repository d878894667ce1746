// What all of the Windows back end needs. Nothing outside it includes <windows.h>.
#pragma once

#include "base/address_range.hpp"
#include "base/text.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/system_path.hpp>

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>

namespace graft::host {

/// Owns a handle. It tests false if the call that should have opened it failed, in either of the
/// two ways that Windows has to say so.
class SystemHandle {
public:
    explicit SystemHandle(HANDLE handle = nullptr)
        : handle_(handle != INVALID_HANDLE_VALUE ? handle : nullptr) {}

    explicit operator bool() const { return handle_ != nullptr; }
    HANDLE get() const { return handle_.get(); }

private:
    /// It keeps the error of an earlier call, which is yet to be reported.
    struct Closer {
        void operator()(HANDLE handle) const {
            const DWORD error = ::GetLastError();
            ::CloseHandle(handle);
            ::SetLastError(error);
        }
    };

    std::unique_ptr<void, Closer> handle_;
};

/// The codes of the exceptions that `throw` raises.
inline constexpr DWORD gccThrow = 0x20474343;
inline constexpr DWORD msvcThrow = 0xE06D7363;

/// So that no other program is kept from writing, renaming or deleting the file.
inline constexpr DWORD shareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// An existing file or folder. With no access, only to ask about it, which no lock prevents.
SystemHandle openPath(const std::filesystem::path& path, DWORD access = 0, DWORD sharing = shareAll,
                      DWORD flags = 0);

/// The present path of an open file, with no link in it. Empty if it has none.
std::filesystem::path finalPathOf(const SystemHandle& file);

/// Writes at the file's position.
bool writeAllOf(const SystemHandle& file, std::string_view bytes);

/// In units of 100 ns.
inline std::uint64_t ticksOf(FILETIME time) {
    return std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime;
}

std::string errorText(DWORD error);

/// The error of the latest system call.
Error systemFailure(std::string_view action, const std::filesystem::path& path);

/// The module that holds an address, or null; and the file of one, or of the program for null.
HMODULE moduleAt(const void* address);
std::filesystem::path fileOfModule(HMODULE module);

inline const IMAGE_NT_HEADERS64* headersOfModule(std::uintptr_t base) {
    return pointerTo<IMAGE_NT_HEADERS64>(
        base + static_cast<std::uintptr_t>(pointerTo<IMAGE_DOS_HEADER>(base)->e_lfanew));
}

/// A function of a loaded module, or null.
template <class Function>
Function* functionOf(const wchar_t* module, const char* name) {
    void* const address =
        reinterpret_cast<void*>(::GetProcAddress(::GetModuleHandleW(module), name));
    return reinterpret_cast<Function*>(address);
}

}  // namespace graft::host
