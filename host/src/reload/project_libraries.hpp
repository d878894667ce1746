// Tells a project's own libraries, which reload with its plugins, from all others.
#pragma once

#include "os/loaded_images.hpp"
#include "reload/build_store.hpp"

#include <map>

namespace graft::host {

/// The result of reading each library, so that it is read once.
struct LibraryReadings {
    struct Reading {
        SourceFiles sources;
        /// The library itself is the last of these.
        Result<Links> links = Links();
    };

    std::map<std::filesystem::path, Reading> files;
    /// The images in memory that are not private copies. Empty until it is needed.
    std::vector<LoadedImage> loaded;
};

/// Follows the imports of one plugin.
class LinkSearch {
public:
    LinkSearch(BuildStore& store, LibraryReadings& readings)
        : store_(&store), readings_(&readings) {}

    /// Adds each file that it looks for to `sources`, also if it fails. An error's message begins
    /// with the name of a library.
    Result<FoundLinks> of(std::string_view bytes, const std::filesystem::path& file,
                          SourceFiles& sources);

private:
    struct Place {
        /// Empty if it is not found, and so left to the system.
        std::filesystem::path file;
        bool comesWithSystem = true;
    };

    Result<Links> follow(const std::string& import, const std::filesystem::path& importer,
                         SourceFiles& sources);
    Place locate(const std::string& import, const std::filesystem::path& importer,
                 SourceFiles& sources) const;
    const LoadedImage* findLoaded(const std::string& import);

    /// The library and all that it links. `loaded` is the program's own image of it, or null.
    Result<Links> read(const std::filesystem::path& file, const LoadedImage* loaded,
                       SourceFiles& sources);
    Result<Links> readOwn(const std::filesystem::path& file, SourceFiles& sources);
    Status checkUnchanged(const std::filesystem::path& file, const LoadedImage& loaded) const;

    BuildStore* store_;
    LibraryReadings* readings_;
    /// The files from the plugin to the one that is being read, each with its search folders.
    std::vector<std::pair<std::filesystem::path, std::vector<SearchFolder>>> chain_;
};

}  // namespace graft::host
