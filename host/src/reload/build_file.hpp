#pragma once

#include "os/files.hpp"
#include "os/private_copy.hpp"
#include "os/symbol_table.hpp"

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

namespace graft::host {

/// The files that a build was made from, and the files whose absence mattered, each with the stamp
/// that it had then. The build's own file comes first.
class SourceFiles {
public:
    /// Gives whether the file is there.
    bool add(const std::filesystem::path& path);
    void add(const SourceFiles& more);

    std::optional<FileStamp> ownStamp() const;
    bool haveChanged() const;
    /// Whether the file is one of the libraries that the build was made from.
    bool hasLibrary(const std::filesystem::path& path) const;
    bool operator==(const SourceFiles&) const = default;

private:
    std::vector<std::pair<std::filesystem::path, std::optional<FileStamp>>> files_;
};

struct BuildFile;
using BuildFilePtr = std::shared_ptr<const BuildFile>;

/// A link to one of the project's own libraries.
struct ProjectLink {
    BuildFilePtr build;
    /// The real path of the file at which it was found.
    std::filesystem::path place;
};

/// The libraries that a build links, directly or not.
struct Links {
    bool isEmpty() const { return own.empty() && thirdParty.empty(); }

    /// The project's libraries, each after the libraries that it needs.
    std::vector<ProjectLink> own;
    /// Names or paths of all other libraries, except the C and C++ runtime.
    std::vector<std::string> thirdParty;
};

/// A complete build of a plugin or of one of a project's libraries, ready to be opened.
struct BuildFile {
    enum class State {
        closed,
        running,
        /// It is still in memory, so opening it again would not start it anew.
        retired,
        retiredWithoutStatics
    };

    /// The file to open.
    const std::filesystem::path& library() const { return copy ? copy->path() : origin; }
    /// The files to open: the project's libraries, and then this build.
    std::vector<std::filesystem::path> files() const;

    /// Whether it, or a library that it links, is retired.
    bool usesRetiredCode() const;
    /// The name of a library of which the two link different builds. Empty if there is none.
    std::string conflictWith(const BuildFile& other) const;

    std::filesystem::path origin;
    SourceFiles sources;
    /// Covers its own content and that of the project's libraries that it links.
    std::size_t digest = 0;
    /// Null if it is loaded in place.
    std::unique_ptr<PrivateCopy> copy;
    Links links;
    bool isPlugin = false;
    /// Nothing in it would keep it in memory once it is closed.
    bool leavesMemory = false;
    bool mayJoinThreads = false;
    bool callsProgram = false;
    bool callsTracy = false;
    std::shared_ptr<const SymbolTable> symbols;
    /// For a library; see `sharedVariablesOf`.
    std::vector<std::string> sharedVariables;
    /// Empty unless it was to be probed, and no process could be started.
    std::string whyNotProbed;

    /// The game thread sets these, for the probes of later builds.
    mutable std::atomic<State> state = State::closed;
    mutable std::atomic<std::uint64_t> openingOrder = 0;
};

/// What reading one plugin file gave: a build, or the reason why there is none.
struct ScannedFile {
    SourceFiles sources;
    Result<BuildFilePtr> build;
};

}  // namespace graft::host
