#include "os/windows/system.hpp"

#include <algorithm>
#include <array>
#include <system_error>

namespace graft::host {
namespace {

constexpr std::wstring_view verbatimPrefix = LR"(\\?\)";

}  // namespace

// The standard library would throw for text that is not Unicode. These put U+FFFD in its place.
std::filesystem::path pathFromUtf8(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(static_cast<std::size_t>(
        ::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

std::string utf8Of(const std::filesystem::path& path) {
    const std::wstring& wide = path.native();
    std::string text(3 * wide.size(), '\0');
    text.resize(static_cast<std::size_t>(
        ::WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                              static_cast<int>(text.size()), nullptr, nullptr)));
    return text;
}

std::filesystem::path systemPathOf(const std::filesystem::path& path) {
    // Windows takes a path with the prefix literally, so it has to be full and in its normal form.
    std::wstring full(::GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(
        ::GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    constexpr std::size_t longestFolder = MAX_PATH - 13;
    if (full.empty() || std::max(full.size(), path.native().size()) <= longestFolder ||
        full.starts_with(LR"(\\.\)")) {
        return path;
    }
    if (full.starts_with(verbatimPrefix)) {
        return full;
    }
    return std::wstring(verbatimPrefix) +
           (full.starts_with(LR"(\\)") ? L"UNC" + full.substr(1) : full);
}

std::filesystem::path finalPathOf(const SystemHandle& file) {
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(
        ::GetFinalPathNameByHandleW(file.get(), name.data(), static_cast<DWORD>(name.size()), 0));
    // Only a long path needs the prefix that it comes with.
    if (name.starts_with(verbatimPrefix) && name.size() < MAX_PATH / 2) {
        name.erase(0, verbatimPrefix.size());
        name = name.starts_with(L"UNC\\") ? L"\\" + name.substr(3) : name;
    }
    return name;
}

SystemHandle openPath(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD flags) {
    return SystemHandle(::CreateFileW(systemPathOf(path).c_str(), access, sharing, nullptr,
                                      OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

bool writeAllOf(const SystemHandle& file, std::string_view bytes) {
    constexpr std::size_t mostAtOnce = std::size_t{1} << 24U;
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto size = static_cast<DWORD>(std::min(bytes.size(), mostAtOnce));
        if (::WriteFile(file.get(), bytes.data(), size, &written, nullptr) == FALSE) {
            return false;
        }
    }
    return true;
}

std::string errorText(DWORD error) {
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) {
        return std::make_error_code(std::errc::no_such_file_or_directory).message();
    }
    std::array<wchar_t, 512> buffer{};
    ::FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        nullptr, error, 0, buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
    std::string text = utf8Of(buffer.data());
    text.erase(text.find_last_not_of(" .\r\n") + 1);
    return text.empty() ? concat("error ", error) : text;
}

Error systemFailure(std::string_view action, const std::filesystem::path& path) {
    const std::string cause = errorText(::GetLastError());
    return failure(GRAFT_ERROR_IO, "cannot ", action, " ", utf8Of(path), ": ", cause);
}

HMODULE moduleAt(const void* address) {
    HMODULE module = nullptr;
    ::GetModuleHandleExW(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        static_cast<LPCWSTR>(address), &module);
    return module;
}

std::filesystem::path fileOfModule(HMODULE module) {
    std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
    name.resize(::GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

}  // namespace graft::host
