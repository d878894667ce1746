#include "system/folder_listing.hpp"

#include <sys/stat.h>

namespace graft::tools {

FolderListing listFolder(const std::filesystem::path& folder, const PathFilter& isWanted) {
    std::error_code error;
    std::filesystem::directory_iterator entry(folder, error);
    FolderListing listing{error ? error.message() : ""};
    for (; !error && entry != std::filesystem::end(entry); entry.increment(error)) {
        std::error_code ignored;
        struct stat file {};
        if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
            listing.folders.push_back(entry->path());
        } else if (isWanted(entry->path()) && ::stat(entry->path().c_str(), &file) == 0) {
            listing.files[entry->path()] = {static_cast<std::int64_t>(file.st_ino), file.st_size,
                                            file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
        }
    }
    return listing;
}

}  // namespace graft::tools
