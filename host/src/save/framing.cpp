#include "save/framing.hpp"

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "value/bytes.hpp"

namespace graft::host {
namespace {

constexpr std::uint32_t binaryVersion = 2;
/// No text begins with the first byte.
constexpr std::string_view commonStart = "\x89GRAFT";

std::string magicOf(FileKind kind) {
    return concat(commonStart, kind == FileKind::snapshot ? "SN" : "RC");
}

void putChecked(std::string& out, std::string_view bytes) {
    out += bytes;
    put(out, checksumOf(bytes));
}

/// False if the bytes are all there, but do not match their checksum.
bool takeChecked(ByteReader& reader, std::uint64_t size, std::string_view& bytes) {
    bytes = reader.bytes(size);
    const auto checksum = reader.take<std::uint32_t>();
    return !reader || checksum == checksumOf(bytes);
}

}  // namespace

bool isFramed(std::string_view bytes) {
    return bytes.starts_with(commonStart[0]);
}

std::optional<FileKind> kindOf(std::string_view bytes) {
    for (const FileKind kind : {FileKind::snapshot, FileKind::recording}) {
        if (bytes.starts_with(magicOf(kind))) {
            return kind;
        }
    }
    return std::nullopt;
}

std::string headerOf(FileKind kind) {
    std::string plain = magicOf(kind);
    put(plain, binaryVersion);
    std::string header;
    putChecked(header, plain);
    return header;
}

void putChunk(std::string& out, std::string_view content) {
    std::string size;
    put<std::uint64_t>(size, content.size());
    putChecked(out, size);
    putChecked(out, content);
}

Result<Chunks> readChunks(std::string_view bytes, FileKind kind) {
    const bool isSnapshot = kind == FileKind::snapshot;
    const Error damaged{GRAFT_ERROR_DAMAGED, "it is damaged: a checksum does not match"};
    const std::string magic = magicOf(kind);
    if (kindOf(bytes).value_or(kind) != kind) {
        return failure(GRAFT_ERROR_BAD_VALUE,
                       isSnapshot ? "it is a recording, which is replayed and not opened"
                                  : "it is a save, which is opened and not replayed");
    }
    if (!bytes.starts_with(std::string_view(magic).substr(0, bytes.size()))) {
        return failure(GRAFT_ERROR_BAD_VALUE, "it is not a ", isSnapshot ? "save" : "recording");
    }
    ByteReader reader(bytes);
    std::string_view taken;
    if (!takeChecked(reader, magic.size() + sizeof(binaryVersion), taken)) {
        return damaged;
    }
    Chunks chunks{{}, !reader};
    const auto version = reader ? ByteReader(taken.substr(magic.size())).take<std::uint32_t>() : 0;
    if (reader && version == 0) {
        return damaged;
    }
    if (version > binaryVersion) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "it is version ", version,
                       ", but this host reads up to version ", binaryVersion,
                       "; use a newer Graft");
    }
    while (reader && !reader.isDone()) {
        if (!takeChecked(reader, sizeof(std::uint64_t), taken) ||
            !takeChecked(reader, ByteReader(taken).take<std::uint64_t>(), taken)) {
            return damaged;
        }
        chunks.cutShort = !reader;
        if (reader) {
            chunks.contents.push_back(taken);
        }
    }
    if (chunks.contents.empty()) {
        return failure(GRAFT_ERROR_DAMAGED, "it is cut short");
    }
    return chunks;
}

}  // namespace graft::host
