#include "cli/new_project.hpp"

#include "cli/folders.hpp"

#include <graft/host/paths.hpp>

#include <iostream>

namespace graft::sandbox {
namespace {

namespace fs = std::filesystem;

/// Returns why no project can be made there, or an empty string.
std::string checkPlace(const fs::path& directory) {
    std::error_code error;
    if (!fs::exists(directory, error)) {
        return "";
    }
    if (!fs::is_directory(directory, error)) {
        return "it is a file; name a new or empty folder";
    }
    const bool isEmpty = fs::directory_iterator(directory, error) == fs::directory_iterator();
    if (error) {
        return error.message();
    }
    return isEmpty ? "" : "it is not empty; name a new or empty folder";
}

/// Returns the error, or an empty string. A failure leaves no files behind.
std::string copyStarter(const fs::path& directory) {
    const fs::path starter = installation() / "share" / "graft" / "template";
    std::error_code error;
    fs::directory_iterator entry(starter, error);
    if (error) {
        return "the starter project is missing from " + host::utf8Of(starter) +
               "; install Graft again";
    }
    fs::create_directories(directory, error);
    std::vector<fs::path> written;
    while (!error && entry != fs::directory_iterator()) {
        const fs::path& file = written.emplace_back(directory / entry->path().filename());
        // An installation may be read-only.
        if (fs::copy_file(entry->path(), file, error)) {
            fs::permissions(file, fs::perms::owner_write, fs::perm_options::add, error);
        }
        if (!error) {
            entry.increment(error);
        }
    }
    if (!error) {
        return "";
    }
    for (const fs::path& file : written) {
        std::error_code ignored;
        fs::remove(file, ignored);
    }
    return error.message();
}

}  // namespace

ExitStatus newProject(const NewOptions& options) {
    const std::string name = host::utf8Of(options.directory);
    std::string problem = checkPlace(options.directory);
    problem = problem.empty() ? copyStarter(options.directory) : problem;
    if (!problem.empty()) {
        std::cerr << "graft-sandbox: cannot make a project in " << name << ": " << problem << '\n';
        return ExitStatus::failure;
    }
    // Otherwise the path could be mistaken for an option.
    const fs::path config =
        (name.starts_with('-') ? "." / options.directory : options.directory) / "graft.json";
    std::cerr << "Made a project in " << name
              << ". This builds and plays it, and reloads it whenever you save game.cpp:\n";
    std::cout << tools::quotedForShell(options.program) << " run --config "
              << tools::quotedForShell(host::utf8Of(config)) << '\n';
    return ExitStatus::success;
}

}  // namespace graft::sandbox
