#include "persist/recording.hpp"

#include "persist/bytes.hpp"
#include "persist/framing.hpp"

namespace graft::host {
namespace {

/// The first byte of a chunk.
enum class ChunkKind : char { jump = 'J', check = 'C', frame = 'F', input = 'I', end = 'E' };

std::string chunkOf(ChunkKind kind) {
    return {static_cast<char>(kind)};
}

std::string chunkOf(const Checkpoint& checkpoint) {
    std::string content = chunkOf(checkpoint.jump ? ChunkKind::jump : ChunkKind::check);
    put(content, checkpoint.frame);
    if (checkpoint.jump) {
        put<std::uint8_t>(content, checkpoint.jump->pausesOnFault ? 1 : 0);
        putCount(content, checkpoint.jump->plugins.size());
        for (const auto& [name, awake] : checkpoint.jump->plugins) {
            putText(content, name);
            put<std::uint8_t>(content, awake ? 1 : 0);
        }
    }
    putText(content, checkpoint.bytes);
    return content;
}

Checkpoint readCheckpoint(ByteReader& bytes, bool isJump) {
    Checkpoint checkpoint{bytes.take<std::uint64_t>()};
    if (isJump) {
        Conditions& conditions = checkpoint.jump.emplace();
        conditions.pausesOnFault = bytes.take<std::uint8_t>() != 0;
        for (std::uint64_t left = bytes.count(); bytes && left > 0; --left) {
            const std::string name(bytes.text());
            conditions.plugins[name] = bytes.take<std::uint8_t>() != 0;
        }
    }
    checkpoint.bytes = bytes.text();
    return checkpoint;
}

bool readChunk(std::string_view content, std::deque<Episode>& episodes) {
    ByteReader bytes(content);
    const auto kind = static_cast<ChunkKind>(bytes.take<char>());
    if (kind == ChunkKind::jump || (kind == ChunkKind::check && !episodes.empty())) {
        episodes.push_back(
            {std::make_shared<Checkpoint>(readCheckpoint(bytes, kind == ChunkKind::jump))});
        return bytes.isDone();
    }
    if (episodes.empty()) {
        return false;
    }
    Episode& episode = episodes.back();
    if (kind == ChunkKind::frame) {
        const double dt = episode.happenings.emplace_back(Happening{bytes.take<double>()}).dt;
        ++episode.frames;
        return bytes.isDone() && dt >= 0 && dt <= longestFrame;
    }
    if (kind == ChunkKind::input) {
        episode.happenings.push_back({.input = std::string(content.substr(1))});
        return bytes.value().as<Value::List>() != nullptr && bytes.isDone();
    }
    return kind == ChunkKind::end;
}

}  // namespace

Result<Recorder> Recorder::create(const std::filesystem::path& path, const Checkpoint& first) {
    std::string beginning = headerOf(FileKind::recording);
    putChunk(beginning, chunkOf(first));
    Result<GrowingFile> file = GrowingFile::create(path, beginning);
    if (!file) {
        return file.error();
    }
    Recorder recorder(std::move(*file));
    recorder.planAfter(first);
    return recorder;
}

void Recorder::planAfter(const Checkpoint& checkpoint) {
    constexpr std::size_t bytesPerFrame = 256;
    nextSnapshot_ = checkpoint.frame + 1 + checkpoint.bytes.size() / bytesPerFrame;
}

void Recorder::add(const Checkpoint& checkpoint) {
    append(chunkOf(checkpoint));
    planAfter(checkpoint);
}

void Recorder::add(const Happening& happening) {
    std::string content = chunkOf(happening.isFrame() ? ChunkKind::frame : ChunkKind::input);
    if (happening.isFrame()) {
        put(content, happening.dt);
    }
    append(content += happening.input);
}

Status Recorder::finish() {
    append(chunkOf(ChunkKind::end));
    return status_ ? file_.sync() : status_;
}

void Recorder::append(std::string_view content) {
    if (status_) {
        std::string chunk;
        putChunk(chunk, content);
        bytes_ += chunk.size();
        status_ = bytes_ <= mostBinaryBytes
                      ? file_.append(chunk)
                      : failure(GRAFT_ERROR_OVER_LIMIT,
                                "the recording ends here, at the 4 GiB that can be opened");
    }
}

Result<Recording> readRecording(std::string_view bytes) {
    const Result<Chunks> chunks = readChunks(bytes, FileKind::recording);
    if (!chunks) {
        return chunks.error();
    }
    Recording recording{{}, chunks->cutShort || chunks->contents.back() != chunkOf(ChunkKind::end)};
    for (const std::string_view content : chunks->contents) {
        if (!readChunk(content, recording.episodes)) {
            return failure(GRAFT_ERROR_DAMAGED, "a part of it is malformed");
        }
    }
    return recording;
}

}  // namespace graft::host
