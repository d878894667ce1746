#include "platform/copy_place.hpp"

#include "platform/files.hpp"
#include "platform/linux/descriptor.hpp"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace graft::host {
namespace {

namespace fs = std::filesystem;

std::size_t countClimbs(std::string_view searchPath) {
    std::size_t climbs = 0;
    for (std::size_t at = searchPath.find("/.."); at != std::string_view::npos;
         at = searchPath.find("/..", at + 1)) {
        ++climbs;
    }
    return climbs;
}

/// If the library looks for others relative to its own folder, how many folders it climbs.
/// Searching all bytes, not only the run path, also covers names that the plugin opens by itself.
std::optional<std::size_t> originClimb(std::string_view bytes) {
    std::optional<std::size_t> most;
    for (const std::string_view token : {"$ORIGIN", "${ORIGIN}"}) {
        for (std::size_t at = bytes.find(token); at != std::string_view::npos;
             at = bytes.find(token, at + 1)) {
            const std::size_t end = bytes.find_first_of(std::string_view(":\0", 2), at);
            most = std::max(most.value_or(0), countClimbs(bytes.substr(at, end - at)));
        }
    }
    return most;
}

/// Imitates, in `folder`, the surroundings of `original` up to `climb` folders above its own: real
/// folders on the way down to it, and links for everything beside them. Returns the copy's place.
fs::path mirror(const fs::path& original, std::size_t climb, const fs::path& folder) {
    const fs::path parent = original.parent_path();
    const bool atTop = climb == 0 || !parent.has_relative_path();
    const fs::path here = atTop ? folder : mirror(parent, climb - 1, folder);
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
    const std::optional<std::size_t> climb = originClimb(bytes);
    if (!climb) {
        return folder / original.filename();
    }
    std::error_code error;
    const fs::path home = fs::canonical(fs::absolute(original).parent_path(), error);
    // One more level serves a library beside the plugin that looks in $ORIGIN/../lib.
    return mirror((error ? original.parent_path() : home) / original.filename(), *climb + 1,
                  folder);
}

}  // namespace

Result<fs::path> makePrivateFolder(const fs::path& parent, std::string_view prefix) {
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

Result<fs::path> writeCopy(const fs::path& original, std::string_view bytes,
                           const fs::path& folder) {
    fs::path copy = placeCopy(original, bytes, folder);
    std::ofstream file(copy, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    if (!file) {
        return systemFailure("write", copy);
    }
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
