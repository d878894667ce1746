// The libraries that a library links: where they are found, and how a copy is bound to others.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

struct SearchFolder {
    std::filesystem::path path;
    /// What is found here came with the system, and is no part of a project.
    bool comesWithSystem = false;
};

/// The names of the libraries that it links.
std::vector<std::string> importsOf(std::string_view bytes);

/// Where the loader looks for the imports before the system's folders, in the loader's order.
std::vector<SearchFolder> searchFoldersOf(std::string_view bytes,
                                          const std::filesystem::path& file);

/// The file of an import that needs no search: one that was linked by its path, or that a private
/// copy was bound to. Empty for any other.
std::filesystem::path fixedFileOf(const std::filesystem::path& importer, const std::string& import);

/// Whether the libraries in it came with the system, or were installed into it.
bool isSystemFolder(const std::filesystem::path& folder);

/// Whether it is part of the C or C++ runtime, or of the system's core.
bool isRuntimeLibrary(std::string_view name);

/// The variables that it shares with all libraries that define them too: the statics of inline
/// functions and of templates. Sorted.
std::vector<std::string> sharedVariablesOf(std::string_view bytes);

struct Binding {
    std::string import;
    std::filesystem::path copy;
};

/// Edits a library for its private copy. It then links the given copies, and uses their
/// `sharedVariables` in place of its own. It shares nothing with its earlier builds. On Linux,
/// its static initialisers wait for `Library::initialise`. A copy may be edited again.
void editForCopy(std::string& bytes, std::span<const Binding> bindings,
                 std::span<const std::string> sharedVariables);

}  // namespace graft::host
