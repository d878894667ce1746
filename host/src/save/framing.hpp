// What is around the content of a binary file: its kind, its version, and checksums.
#pragma once

#include <graft/host/result.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

enum class FileKind { snapshot, recording };

inline constexpr std::size_t mostBinaryBytes = std::size_t{4} << 30U;

/// Whether the bytes begin as a snapshot or a recording does.
bool isFramed(std::string_view bytes);

/// The kind of file that the bytes begin as.
std::optional<FileKind> kindOf(std::string_view bytes);

std::string headerOf(FileKind kind);
void putChunk(std::string& out, std::string_view content);

struct Chunks {
    std::vector<std::string_view> contents;
    /// The file ends in the middle of a further chunk.
    bool cutShort = false;
};

/// The messages are to follow the name of the file.
Result<Chunks> readChunks(std::string_view bytes, FileKind kind);

}  // namespace graft::host
