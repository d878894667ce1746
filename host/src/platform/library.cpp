#include "platform/library.hpp"

#include <boost/dll/library_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <algorithm>

namespace graft::host {

// It catches nothing: what a static initialiser throws must not be taken for the loader's error.
Result<Library> Library::open(const std::filesystem::path& path) {
    auto library = std::make_shared<boost::dll::shared_library>();
    if (const Status status = load(*library, path); !status) {
        return status.error();
    }
    if (!library->has(GRAFT_PLUGIN_ENTRY_NAME)) {
        return Error{GRAFT_ERROR_NOT_A_PLUGIN, "it does not export " GRAFT_PLUGIN_ENTRY_NAME};
    }
    const GraftPluginEntry entry = &library->get<const GraftPlugin*()>(GRAFT_PLUGIN_ENTRY_NAME);
    return Library(std::move(library), entry);
}

bool exportsPluginEntry(const std::filesystem::path& path) {
    try {
        const std::vector<std::string> symbols = boost::dll::library_info(path).symbols();
        return std::find(symbols.begin(), symbols.end(), GRAFT_PLUGIN_ENTRY_NAME) != symbols.end();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception&) {
        return false;  // Its symbol table cannot be read.
    }
}

}  // namespace graft::host
