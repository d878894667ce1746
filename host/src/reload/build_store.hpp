#pragma once

#include "os/imports.hpp"
#include "reload/build_file.hpp"

#include <map>
#include <mutex>

namespace graft::host {

/// What a file links, and which copy each of its own imports is to be bound to.
struct FoundLinks {
    Links links;
    std::vector<Binding> bindings;
};

/// Makes the private copies of a Runtime's builds, and lists the builds that still exist. Any
/// thread may use it.
class BuildStore {
public:
    BuildStore(const std::filesystem::path& temporaryDirectory, bool inPlace)
        : copies_(temporaryDirectory), inPlace_(inPlace) {}

    bool isInPlace() const { return inPlace_; }

    Result<std::shared_ptr<BuildFile>> add(const std::filesystem::path& origin, std::string bytes,
                                           FoundLinks found, const SourceFiles& sources,
                                           Linked linked = Linked::no);
    Result<std::shared_ptr<BuildFile>> addCopyOf(const BuildFile& plugin);

    /// Gives an existing build if one has the same name, content and links. That is how plugins
    /// share a library, and how an unchanged library keeps its state.
    Result<BuildFilePtr> addLibrary(const std::filesystem::path& origin, std::string bytes,
                                    FoundLinks found);

    /// The oldest first.
    std::vector<BuildFilePtr> all() const;
    /// Null if no library has that name.
    BuildFilePtr latestLibrary(std::string_view import) const;
    /// In the order in which they were opened.
    std::vector<BuildFilePtr> pluginsInMemory() const;

    /// For a library that the program itself has loaded: whether this is the content with which the
    /// file was first seen.
    bool isAsFirstSeen(const std::filesystem::path& place, std::size_t digest);

private:
    CopyFolder copies_;
    bool inPlace_;
    /// Held while a library is looked for and added, so that two threads do not each add it.
    std::mutex adding_;
    mutable std::mutex mutex_;
    std::vector<std::weak_ptr<const BuildFile>> builds_;
    std::map<std::filesystem::path, std::size_t> firstSeen_;
};

/// Fails unless the file has been written to its end, and is a whole library for this machine.
Result<std::string> readWholeLibrary(const std::filesystem::path& path);

}  // namespace graft::host
