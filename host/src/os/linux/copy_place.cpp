#include "os/copy_place.hpp"

#include "os/files.hpp"
#include "os/linux/debug_files.hpp"
#include "os/linux/descriptor.hpp"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

std::size_t countParentSteps(std::string_view searchPath) {
    std::size_t steps = 0;
    for (std::size_t at = searchPath.find("/.."); at != std::string_view::npos;
         at = searchPath.find("/..", at + 1)) {
        ++steps;
    }
    return steps;
}

/// If the library looks for others relative to its own folder, how many folders it climbs.
/// Searching all bytes, not only the run path, also covers names that the plugin opens by itself.
std::optional<std::size_t> levelsAboveOrigin(std::string_view bytes) {
    std::optional<std::size_t> most;
    // With this call it can ask where it is.
    if (bytes.find(std::string_view("\0dladdr", 7)) != std::string_view::npos) {
        most = 0;
    }
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
        for (std::size_t at = bytes.find(token); at != std::string_view::npos;
             at = bytes.find(token, at + 1)) {
            const std::size_t end = bytes.find_first_of(std::string_view(":\0", 2), at);
            most = std::max(most.value_or(0), countParentSteps(bytes.substr(at, end - at)));
        }
    }
    return most;
}

/// Imitates, in `folder`, the surroundings of `original` up to `levels` folders above its own: real
/// folders on the way down to it, and links for everything beside them. Returns the copy's place.
fs::path mirror(const fs::path& original, std::size_t levels, const fs::path& folder) {
    const fs::path parent = original.parent_path();
    const bool atTop = levels == 0 || !parent.has_relative_path();
    const fs::path here = atTop ? folder : mirror(parent, levels - 1, folder);
    std::error_code ignored;
    fs::create_directory(here, ignored);
    for (const fs::path& entry : entriesOf(parent)) {
        if (entry.filename() != original.filename()) {
            fs::create_symlink(entry, here / entry.filename(), ignored);
        }
    }
    return here / original.filename();
}

fs::path placeCopy(const fs::path& original, std::string_view bytes, const fs::path& folder) {
    const std::optional<std::size_t> levels = levelsAboveOrigin(bytes);
    if (!levels) {
        return folder / original.filename();
    }
    std::error_code error;
    const fs::path home = fs::canonical(fs::absolute(original).parent_path(), error);
    // One more level serves a library beside the plugin that looks in $ORIGIN/../lib.
    return mirror((error ? original.parent_path() : home) / original.filename(), *levels + 1,
                  folder);
}

bool forbidsExecution(const fs::path& folder) {
    struct statvfs status {};
    return ::statvfs(folder.c_str(), &status) == 0 && (status.f_flag & ST_NOEXEC) != 0;
}

}  // namespace

fs::path defaultPlaceForCopies() {
    std::error_code error;
    fs::path usual = fs::temp_directory_path(error);
    usual = error ? "/tmp" : usual;
    const auto named = [](const char* variable, const char* below) {
        const char* const value = std::getenv(variable);
        return value != nullptr ? fs::path(value) / below : fs::path();
    };
    for (const fs::path& other : {named("XDG_CACHE_HOME", ""), named("HOME", ".cache"),
                                  fs::path("/var/tmp"), named("XDG_RUNTIME_DIR", "")}) {
        if (forbidsExecution(usual) && ::access(other.c_str(), W_OK | X_OK) == 0 &&
            !forbidsExecution(other)) {
            return other;
        }
    }
    return usual;
}

Result<fs::path> makePrivateFolder(const fs::path& parent, std::string_view prefix) {
    if (forbidsExecution(parent)) {
        return failure(GRAFT_ERROR_IO, "cannot run plugin copies from the temporary folder ",
                       parent.string(),
                       ", which is mounted noexec; name another in TMPDIR, or in "
                       "RuntimeOptions::temporaryDirectory");
    }
    std::string name = parent / concat(prefix, "XXXXXX");
    if (::mkdtemp(name.data()) == nullptr) {
        return systemFailure("make a folder for plugin copies in", parent);
    }
    return fs::path(name);
}

FolderLock lockFolder(const fs::path& path) {
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status {};
    const bool locked = folder && ::flock(folder.number(), LOCK_EX | LOCK_NB) == 0 &&
                        ::fstat(folder.number(), &status) == 0;
    return locked && status.st_uid == ::geteuid() && status.st_nlink > 0
               ? std::make_shared<Descriptor>(std::move(folder))
               : nullptr;
}

Result<fs::path> writeCopy(const fs::path& original, std::string bytes, const fs::path& folder,
                           Linked /*linked*/) {
    fs::path copy = placeCopy(original, bytes, folder);
    std::ofstream file(copy, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) {
        return systemFailure("write", copy);
    }
    noteOriginOfCopy(original, bytes, copy);
    return copy;
}

void removeTree(const fs::path& path) noexcept {
    constexpr int mostOpen = 16;
    const auto removeOne = [](const char* entry, const struct stat*, int, FTW*) {
        std::remove(entry);
        return 0;
    };
    ::nftw(path.c_str(), removeOne, mostOpen, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

}  // namespace graft::host
