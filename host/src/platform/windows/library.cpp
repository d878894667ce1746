#include "platform/library.hpp"

#include "platform/files.hpp"
#include "platform/windows/pe_file.hpp"

#include <boost/core/demangle.hpp>
#include <boost/dll/shared_library.hpp>

namespace graft::host {
namespace {

/// Windows says only that some library or function is missing. This names it, and runs no code.
/// Empty if all that the file imports is there, as far as `depth` goes.
std::string findMissingImport(const std::filesystem::path& path, unsigned depth) {
    const Result<std::string> bytes = readFile(path, SIZE_MAX);
    for (const PeFile::Import& each : PeFile(bytes ? std::string_view(*bytes) : "").imports()) {
        const std::filesystem::path name = pathFromUtf8(each.library);
        const std::filesystem::path beside = path.parent_path() / name;
        const bool isBeside = ::GetModuleHandleW(name.c_str()) == nullptr && stampOf(beside);
        const std::unique_ptr<HINSTANCE__, decltype(&::FreeLibrary)> library(
            ::LoadLibraryExW((isBeside ? beside : name).c_str(), nullptr,
                             DONT_RESOLVE_DLL_REFERENCES),
            ::FreeLibrary);
        if (!library) {
            return concat(each.library, ": cannot open it: ", wordsOfError(::GetLastError()));
        }
        for (const std::string& symbol : each.symbols) {
            if (::GetProcAddress(library.get(), symbol.c_str()) == nullptr) {
                return concat("undefined symbol: ", boost::core::demangle(symbol.c_str()), ", of ",
                              each.library);
            }
        }
        if (std::string further = isBeside && depth > 0 ? findMissingImport(beside, depth - 1) : "";
            !further.empty()) {
            return further;
        }
    }
    return {};
}

}  // namespace

Library::Library(std::shared_ptr<boost::dll::shared_library> library, GraftPluginEntry function)
    : library_(std::move(library)), entry_(function) {
    const auto* image = reinterpret_cast<const char*>(library_->native());
    const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS64*>(
        image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
    const auto begin = reinterpret_cast<std::uintptr_t>(image);
    code_ = {begin, begin + headers->OptionalHeader.SizeOfImage};
}

Status Library::load(boost::dll::shared_library& library, const std::filesystem::path& path) {
    constexpr unsigned deepestImport = 4;
    // To look beside the library for what it imports, the loader needs a full path with
    // backslashes.
    const std::filesystem::path full = std::filesystem::absolute(path).make_preferred();
    DWORD dialogs = 0;
    ::SetThreadErrorMode(SEM_FAILCRITICALERRORS, &dialogs);
    std::error_code error;
    library.load(full, error, boost::dll::load_mode::load_with_altered_search_path);
    ::SetThreadErrorMode(dialogs, nullptr);
    if (!error) {
        return {};
    }
    const auto code = static_cast<DWORD>(error.value());
    // The loader catches what is thrown, and gives the code of the throw.
    if (code == gccThrow || code == msvcThrow) {
        return Error{GRAFT_ERROR_LOAD_FAILED, "a static initialiser threw an exception"};
    }
    const bool lacksImport = code == ERROR_MOD_NOT_FOUND || code == ERROR_PROC_NOT_FOUND;
    const std::string missing = lacksImport ? findMissingImport(full, deepestImport) : "";
    return Error{GRAFT_ERROR_LOAD_FAILED, missing.empty() ? wordsOfError(code) : missing};
}

void Library::pin() noexcept {
    HMODULE pinned = nullptr;
    ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                         reinterpret_cast<LPCWSTR>(library_->native()), &pinned);
}

void Library::destroyStatics() const {}

bool isMapped(const std::filesystem::path& path) {
    return ::GetModuleHandleW(path.c_str()) != nullptr;
}

}  // namespace graft::host
