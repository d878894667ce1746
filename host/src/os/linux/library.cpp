#include "os/library.hpp"

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/imports.hpp"
#include "os/linux/dynamic_section.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <boost/core/demangle.hpp>
#include <boost/dll/shared_library.hpp>

#include <algorithm>
#include <atomic>

namespace graft::host {
namespace {

/// The loader's message, without the path of the private copy.
std::string loaderMessage(std::string_view what, const std::filesystem::path& path) {
    const std::string prefix = concat(path.string(), ": ");
    what.remove_prefix(what.starts_with(prefix) ? prefix.size() : 0);
    const std::size_t symbol = what.rfind(" _Z");
    if (symbol == std::string_view::npos) {
        return std::string(what);
    }
    return concat(what.substr(0, symbol + 1),
                  boost::core::demangle(std::string(what.substr(symbol + 1)).c_str()));
}

/// `dlopen` also searches the run path of its caller, where a plugin would not look.
bool isOnRunPathOfHost(const std::string& name) {
    Dl_info info{};
    void* host = nullptr;
    Dl_serinfo size{};
    // For glibc the record of a library is also its handle.
    if (::dladdr1(reinterpret_cast<void*>(&loaderMessage), &info, &host, RTLD_DL_LINKMAP) == 0 ||
        ::dlinfo(host, RTLD_DI_SERINFOSIZE, &size) != 0) {
        return false;
    }
    std::vector<Dl_serinfo> room(size.dls_size / sizeof(size) + 1, size);
    ::dlinfo(host, RTLD_DI_SERINFO, room.data());
    const Dl_serpath* const folders = room.front().dls_serpath;
    return std::any_of(folders, folders + size.dls_cnt, [&](const Dl_serpath& folder) {
        return stampOf(std::filesystem::path(folder.dls_name) / name) &&
               !isSystemFolder(folder.dls_name);
    });
}

using CloseFunction = int (*)(void*);

/// Tracy replaces `dlclose` with a function that does nothing, so this looks for the C library's
/// own. A sanitizer has to see the call, and passes it on.
CloseFunction findRealClose() {
    void* function = ::dlsym(RTLD_DEFAULT, "__interceptor_dlclose");
    for (const char* name : {LIBC_SO, LIBDL_SO}) {
        void* const library =
            function == nullptr ? ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
        function = library != nullptr ? ::dlsym(library, "dlclose") : function;
    }
    return function != nullptr ? reinterpret_cast<CloseFunction>(function) : &::dlclose;
}

void closeLibrary(void* handle) {
    // A guarded static would wait for the loader's lock while it holds its own.
    static std::atomic<CloseFunction> known = nullptr;
    if (known == nullptr) {
        known = findRealClose();
    }
    if (handle != nullptr) {
        known.load()(handle);
    }
}

}  // namespace

const bool canDeleteMappedFiles = true;

Library::Library(std::shared_ptr<boost::dll::shared_library> library)
    : library_(std::move(library)), image_(imageAt(dynamicSectionOf(library_->native()).entries)) {}

// The object holds only the handle. Its destructor is left out, since that would call `dlclose`.
std::shared_ptr<boost::dll::shared_library> Library::makeHandle() {
    using Handle = boost::dll::shared_library;
    static_assert(sizeof(Handle) == sizeof(void*));
    return {std::construct_at(std::allocator<Handle>().allocate(1)), [](Handle* library) {
                closeLibrary(library->native());
                std::allocator<Handle>().deallocate(library, 1);
            }};
}

Status Library::load(boost::dll::shared_library& library, const std::filesystem::path& path) {
    namespace mode = boost::dll::load_mode;
    std::error_code error;
    library.load(path, error, mode::rtld_now | mode::rtld_local);
    if (!error) {
        return {};
    }
    const char* text = ::dlerror();
    return Error{GRAFT_ERROR_LOAD_FAILED,
                 text != nullptr ? loaderMessage(text, path) : error.message()};
}

void keepLoaded(const std::string& library) {
    const int ifLoaded = !library.starts_with('/') && isOnRunPathOfHost(library) ? RTLD_NOLOAD : 0;
    closeLibrary(::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | ifLoaded));
}

bool isMapped(const std::filesystem::path& path) {
    void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    closeLibrary(handle);
    return handle != nullptr;
}

}  // namespace graft::host
