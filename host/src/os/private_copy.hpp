// The copies of libraries that the host really runs, so that the originals can be rebuilt.
#pragma once

#include "os/copy_place.hpp"

#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

namespace graft::host {

/// How the name of a Runtime's folder of copies begins.
inline constexpr std::string_view copyFolderPrefix = "graft-plugins-";

/// One copy, under a path that is never used again. It is deleted with this object, unless the
/// library is still mapped: a debugger needs the file for as long as that lasts.
class PrivateCopy {
public:
    explicit PrivateCopy(std::filesystem::path folder) : folder_(std::move(folder)) {}
    PrivateCopy(const PrivateCopy&) = delete;
    PrivateCopy& operator=(const PrivateCopy&) = delete;
    ~PrivateCopy();

    const std::filesystem::path& path() const { return file_; }

private:
    friend class CopyFolder;

    std::filesystem::path folder_;
    std::filesystem::path file_;
};

/// A folder for copies that only this user can enter. It is made on first use and deleted with this
/// object. If the process is killed, the next one to make such a folder deletes it. Thread-safe.
class CopyFolder {
public:
    /// An empty `parent` means `defaultPlaceForCopies()`.
    explicit CopyFolder(const std::filesystem::path& parent);
    CopyFolder(const CopyFolder&) = delete;
    CopyFolder& operator=(const CopyFolder&) = delete;
    ~CopyFolder();

    /// Writes `bytes`, read from `original`; see `writeCopy`.
    Result<std::unique_ptr<PrivateCopy>> add(const std::filesystem::path& original,
                                             std::string bytes, Linked linked);

private:
    Result<std::filesystem::path> nextFolder();

    std::mutex mutex_;
    std::filesystem::path parent_;
    std::filesystem::path root_;
    FolderLock lock_;
    std::size_t copies_ = 0;
};

/// Whether the file is a copy that some CopyFolder has made.
bool isPrivateCopy(const std::filesystem::path& file);

}  // namespace graft::host
