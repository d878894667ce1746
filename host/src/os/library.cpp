#include "os/library.hpp"

#include "base/text.hpp"

#include <graft/host/paths.hpp>

#include <boost/dll/shared_library.hpp>

#include <algorithm>

namespace graft::host {

// It catches nothing: what a static initialiser throws must not be taken for the loader's error.
Result<std::vector<Library>> Library::open(std::span<const std::filesystem::path> files,
                                           std::span<const std::string> thirdParty) {
    // Third-party libraries load first. A library that loads with a plugin binds to the plugin's
    // copies of inline functions, and would run them after the plugin has retired.
    std::ranges::for_each(thirdParty, keepLoaded);
    std::vector<std::shared_ptr<boost::dll::shared_library>> opened;
    std::vector<Status> outcomes;
    for (const std::filesystem::path& file : files) {
        outcomes.push_back(load(*opened.emplace_back(makeHandle()), file));
    }
    // A library that lacks a link to what it uses loads only after the plugin, so try again.
    std::vector<Library> libraries;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!outcomes[i] && outcomes.back()) {
            outcomes[i] = load(*opened[i], files[i]);
        }
        if (!outcomes[i]) {
            const std::string name = i + 1 < files.size() ? utf8Of(files[i].filename()) + ": " : "";
            return within(outcomes[i].error(), name);
        }
        libraries.push_back(Library(opened[i]));
    }
    std::ranges::for_each(thirdParty, keepLoaded);
    return libraries;
}

GraftPluginEntry Library::entry() const {
    return library_->has(GRAFT_PLUGIN_ENTRY_NAME)
               ? &library_->get<const GraftPlugin*()>(GRAFT_PLUGIN_ENTRY_NAME)
               : nullptr;
}

}  // namespace graft::host
