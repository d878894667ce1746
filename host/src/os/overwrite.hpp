// Writing a file that renaming cannot replace, or not without losing its owner or its hard links.
#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace graft::host {

/// Writes into the file itself. Meanwhile its old content is on the disk as FILE.old-NUMBER, beside
/// it or else in the folder for temporary files. A failure puts the old content back; a kill or a
/// power cut leaves that copy, and a mark at the beginning of the file that has its number.
Status overwriteKeepingCopy(const std::filesystem::path& file, std::string_view bytes);

/// Nothing unless the file has that mark. The copy may have been deleted since.
std::optional<std::filesystem::path> spareCopyOf(const std::filesystem::path& file);

/// Reads a file that the host may have written. An unfinished one gives its old content.
Result<std::string> readLastWhole(const std::filesystem::path& file, std::size_t mostBytes);

// Each system has the rest. The writes return once the bytes are on the disk.

/// Whether the file is a mount of its own, as one that a container gets from outside.
bool isMountedAlone(const std::filesystem::path& file);

/// Makes a new file that nobody can read who cannot read `original`. A failure leaves none.
Status writeSpareCopy(const std::filesystem::path& copy, const std::filesystem::path& original,
                      std::string_view bytes);

/// The file begins with `mark` until all the other bytes are written. It is shortened only after
/// those, so that the old content can take its room again.
Status writeInPlace(const std::filesystem::path& file, std::string_view mark,
                    std::string_view bytes);

}  // namespace graft::host
