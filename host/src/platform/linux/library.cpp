#include "platform/library.hpp"

#include "platform/text.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <boost/core/demangle.hpp>
#include <boost/dll/shared_library.hpp>

namespace graft::host {
namespace {

/// The loader's own words, without the path of the private copy.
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

const link_map& linkMapOf(const boost::dll::shared_library& library) {
    link_map* map = nullptr;
    ::dlinfo(library.native(), RTLD_DI_LINKMAP, &map);
    return *map;
}

std::span<const Elf64_Phdr> segmentsOf(const link_map& map) {
    struct Search {
        Elf64_Addr base;
        std::span<const Elf64_Phdr> found;
    } search{map.l_addr, {}};
    const auto visit = [](dl_phdr_info* info, std::size_t /*size*/, void* argument) {
        auto& sought = *static_cast<Search*>(argument);
        sought.found = {info->dlpi_phdr, info->dlpi_addr == sought.base ? info->dlpi_phnum : 0U};
        return sought.found.empty() ? 0 : 1;
    };
    ::dl_iterate_phdr(visit, &search);
    return search.found;
}

}  // namespace

Library::Library(std::shared_ptr<boost::dll::shared_library> library, GraftPluginEntry function)
    : library_(std::move(library)), entry_(function) {
    const link_map& map = linkMapOf(*library_);
    for (const Elf64_Phdr& segment : segmentsOf(map)) {
        const std::uintptr_t begin = map.l_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            code_ = {code_.begin != 0 ? code_.begin : begin, begin + segment.p_memsz};
        } else if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
            const std::uintptr_t first = begin / sizeof(void*) * sizeof(void*);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives numbers
            data_ = {reinterpret_cast<void**>(first),
                     (begin - first + segment.p_filesz) / sizeof(void*)};
        }
    }
}

Status Library::load(boost::dll::shared_library& library, const std::filesystem::path& path) {
    namespace mode = boost::dll::load_mode;
    std::error_code error;
    library.load(path, error, mode::rtld_now | mode::rtld_local);
    if (!error) {
        return {};
    }
    const char* words = ::dlerror();
    return Error{GRAFT_ERROR_LOAD_FAILED,
                 words != nullptr ? loaderMessage(words, path) : error.message()};
}

void Library::pin() noexcept {
    if (void* again =
            ::dlopen(linkMapOf(*library_).l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
        ::dlclose(again);
    }
}

// The C++ ABI files a library's destructors under __dso_handle, which is not exported. It is a word
// of the library's data that points to itself. Under any other such word, nothing is filed.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] void Library::destroyStatics() const {
    for (void*& word : data_) {
        if (word == &word) {
            abi::__cxa_finalize(word);
        }
    }
}

bool isMapped(const std::filesystem::path& path) {
    void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle != nullptr) {
        ::dlclose(handle);
    }
    return handle != nullptr;
}

}  // namespace graft::host
