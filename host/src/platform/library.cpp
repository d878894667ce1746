#include "platform/library.hpp"

#include "platform/text.hpp"

#include <dlfcn.h>
#include <boost/core/demangle.hpp>
#include <boost/dll/library_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <algorithm>

namespace graft::host {
namespace {

/// The loader's own words, without Boost's wrapping and the path of the private copy.
std::string loaderMessage(std::string_view what, const std::filesystem::path& path) {
    const std::string_view opening = "(dlerror system message: ";
    if (const std::size_t begin = what.find(opening); begin != std::string_view::npos) {
        what = what.substr(0, what.rfind(')')).substr(begin + opening.size());
    }
    const std::string prefix = concat(path.string(), ": ");
    what.remove_prefix(what.starts_with(prefix) ? prefix.size() : 0);
    const std::size_t symbol = what.rfind(" _Z");
    if (symbol == std::string_view::npos) {
        return std::string(what);
    }
    return concat(what.substr(0, symbol + 1),
                  boost::core::demangle(std::string(what.substr(symbol + 1)).c_str()));
}

}  // namespace

Library::Library(std::shared_ptr<boost::dll::shared_library> library, GraftPluginEntry function)
    : library_(std::move(library)), entry_(function) {}

Result<Library> Library::open(const std::filesystem::path& path) {
    namespace mode = boost::dll::load_mode;
    try {
        auto library =
            std::make_shared<boost::dll::shared_library>(path, mode::rtld_now | mode::rtld_local);
        const GraftPluginEntry entry = &library->get<const GraftPlugin*()>(GRAFT_PLUGIN_ENTRY_NAME);
        return Library(std::move(library), entry);
    } catch (const std::system_error& error) {
        return Error{GRAFT_ERROR_LOAD_FAILED, loaderMessage(error.what(), path)};
    }
}

bool exportsPluginEntry(const std::filesystem::path& path) {
    try {
        const std::vector<std::string> symbols = boost::dll::library_info(path).symbols();
        return std::find(symbols.begin(), symbols.end(), GRAFT_PLUGIN_ENTRY_NAME) != symbols.end();
    } catch (const std::exception&) {
        return false;  // Its symbol table cannot be read.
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
