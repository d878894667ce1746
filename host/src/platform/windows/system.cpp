#include "platform/windows/system.hpp"

#include <algorithm>
#include <array>
#include <system_error>

namespace graft::host {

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

SystemHandle openPath(const std::filesystem::path& path, DWORD access, DWORD sharing, DWORD flags) {
    return SystemHandle(::CreateFileW(path.c_str(), access, sharing, nullptr, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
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

std::string wordsOfError(DWORD error) {
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) {
        return std::make_error_code(std::errc::no_such_file_or_directory).message();
    }
    std::array<wchar_t, 512> buffer{};
    ::FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        nullptr, error, 0, buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
    std::string words = utf8Of(buffer.data());
    words.erase(words.find_last_not_of(" .\r\n") + 1);
    return words.empty() ? concat("error ", error) : words;
}

Error systemFailure(std::string_view action, const std::filesystem::path& path) {
    const std::string cause = wordsOfError(::GetLastError());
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
