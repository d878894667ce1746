// Reading files that other programs may be writing.
#pragma once

#include <graft/host/text_file.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// A cheap hint that a file may have changed. Only its content can say that it has.
struct FileStamp {
    std::uint64_t identity = 0;
    std::uint64_t size = 0;
    std::int64_t changed = 0;

    bool operator==(const FileStamp&) const = default;
};

/// Nothing if there is no regular file at `path`.
std::optional<FileStamp> stampOf(const std::filesystem::path& path);

/// The one spelling of an absolute path, whichever links and capitals lead there.
std::filesystem::path realPathOf(const std::filesystem::path& path);

/// An absolute path with no "." and few "..". Its links stay in it, so it follows them when they
/// are pointed elsewhere.
std::filesystem::path absolutePathOf(const std::filesystem::path& path);

/// The last link may lead to a file that does not exist yet.
std::filesystem::path followLinks(std::filesystem::path path);

/// Whether both lead to one regular file, or would once it is made. An empty path leads to none.
bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);

/// The first bytes of a regular file, as far as they can be read.
std::string beginningOf(const std::filesystem::path& path, std::size_t mostBytes);

Error tooLarge(const std::filesystem::path& path, std::size_t mostBytes);

struct FinishedFile {
    std::string bytes;
    FileStamp stamp;
};

/// In the error for a file that some program has open for writing.
inline constexpr std::string_view stillBeingWritten = " is still being written";

/// Reads a regular file, or fails with GRAFT_ERROR_INCOMPLETE_FILE if it is open for writing.
Result<FinishedFile> readFinishedFile(const std::filesystem::path& path, std::size_t mostBytes);

/// All that is in a directory, sorted. The standard library's iterator would do, but it ends the
/// process if memory runs out.
Result<std::vector<std::filesystem::path>> listDirectory(const std::filesystem::path& directory);

/// As `listDirectory`, but empty if the directory cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& directory);

bool isNamedLikeLibrary(const std::filesystem::path& path);

/// The files in `directory` that are named like shared libraries, sorted. Hidden ones are left out.
Result<std::vector<std::filesystem::path>> listLibraries(const std::filesystem::path& directory);

}  // namespace graft::host
