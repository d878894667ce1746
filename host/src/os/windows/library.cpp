#include "os/library.hpp"

#include "os/files.hpp"
#include "os/windows/pe_file.hpp"

#include <graft/host/system_path.hpp>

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
        const bool isLoaded = ::GetModuleHandleW(name.c_str()) != nullptr;
        const std::unique_ptr<HINSTANCE__, decltype(&::FreeLibrary)> library(
            ::LoadLibraryExW(name.c_str(), nullptr, DONT_RESOLVE_DLL_REFERENCES), ::FreeLibrary);
        if (!library) {
            return concat(each.library, ": cannot open it: ", errorText(::GetLastError()));
        }
        for (const std::string& symbol : each.symbols) {
            if (::GetProcAddress(library.get(), symbol.c_str()) == nullptr) {
                return concat("undefined symbol: ", boost::core::demangle(symbol.c_str()), ", of ",
                              each.library);
            }
        }
        if (std::string further = !isLoaded && depth > 0
                                      ? findMissingImport(fileOfModule(library.get()), depth - 1)
                                      : "";
            !further.empty()) {
            return further;
        }
    }
    return {};
}

/// While one exists, a library that cannot be loaded opens no dialog.
class NoDialogs {
public:
    NoDialogs() { ::SetThreadErrorMode(SEM_FAILCRITICALERRORS, &before_); }
    NoDialogs(const NoDialogs&) = delete;
    NoDialogs& operator=(const NoDialogs&) = delete;
    ~NoDialogs() { ::SetThreadErrorMode(before_, nullptr); }

private:
    DWORD before_ = 0;
};

}  // namespace

const bool canDeleteMappedFiles = false;

Library::Library(std::shared_ptr<boost::dll::shared_library> library)
    : library_(std::move(library)), image_(imageAt(library_->native())) {}

std::shared_ptr<boost::dll::shared_library> Library::makeHandle() {
    return std::make_shared<boost::dll::shared_library>();
}

// The libraries beside it are in memory by now. So the usual search serves, which begins in the
// program's folder.
Status Library::load(boost::dll::shared_library& library, const std::filesystem::path& path) {
    constexpr unsigned deepestImport = 4;
    const std::filesystem::path full = systemPathOf(absolutePathOf(path));
    const NoDialogs noDialogs;
    std::error_code error;
    library.load(full, error);
    if (!error) {
        return {};
    }
    const auto code = static_cast<DWORD>(error.value());
    // The loader catches what is thrown, and gives the code of the throw.
    if (code == gccThrow || code == msvcThrow) {
        return Error{GRAFT_ERROR_EXCEPTION, "a static initialiser threw an exception"};
    }
    const bool lacksImport = code == ERROR_MOD_NOT_FOUND || code == ERROR_PROC_NOT_FOUND;
    const std::string missing = lacksImport ? findMissingImport(full, deepestImport) : "";
    return Error{GRAFT_ERROR_LOAD_FAILED, missing.empty() ? errorText(code) : missing};
}

void Library::initialise() const {}

// The C runtimes of MinGW and MSVC count a DLL's attachments, and pass over a second detachment.
void Library::destroyStatics() const {
    using EntryPoint = BOOL WINAPI(HINSTANCE, DWORD, void*);
    const std::uintptr_t base = image_.whole.begin;
    const DWORD entryPoint = headersOfModule(base)->OptionalHeader.AddressOfEntryPoint;
    if (entryPoint != 0) {
        ::DisableThreadLibraryCalls(library_->native());
        pointerTo<EntryPoint>(base + entryPoint)(library_->native(), DLL_PROCESS_DETACH, nullptr);
    }
}

std::vector<std::uintptr_t> Library::staticObjects() const {
    return {};
}

void Library::destroyStatic(std::uintptr_t /*object*/) const {}

// Windows ends the other threads first.
void Library::keepStaticsAtExit(bool /*keeps*/) const {}

void keepLoaded(const std::string& library) {
    const NoDialogs noDialogs;
    if (HMODULE module = ::LoadLibraryW(pathFromUtf8(library).make_preferred().c_str())) {
        ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                             reinterpret_cast<LPCWSTR>(module), &module);
    }
}

bool isMapped(const std::filesystem::path& path) {
    return ::GetModuleHandleW(systemPathOf(path).c_str()) != nullptr;
}

}  // namespace graft::host
