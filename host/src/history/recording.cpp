#include "history/recording.hpp"

#include "value/bytes.hpp"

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
        for (const auto& [name, wasRunning] : checkpoint.jump->plugins) {
            putText(content, name);
            put<std::uint8_t>(content, wasRunning ? 1 : 0);
        }
    }
    putText(content, checkpoint.snapshot.bytes);
    return content;
}

Checkpoint readCheckpoint(ByteReader& bytes, bool isJump) {
    Checkpoint checkpoint{bytes.take<std::uint64_t>()};
    if (isJump) {
        RunSettings& settings = checkpoint.jump.emplace();
        settings.pausesOnFault = bytes.take<std::uint8_t>() != 0;
        for (std::uint64_t left = bytes.count(); bytes && left > 0; --left) {
            const std::string name(bytes.text());
            settings.plugins[name] = bytes.take<std::uint8_t>() != 0;
        }
    }
    checkpoint.snapshot.bytes = bytes.text();
    return checkpoint;
}

/// Removes the file from each "loadScene" input, also within a visit. Gives whether there was one.
bool cutScenePaths(Value& input) {
    constexpr std::size_t placeOfFile = 4;
    auto* const parts = input.as<Value::List>();
    if (parts == nullptr || parts->empty()) {
        return false;
    }
    if (parts->size() > placeOfFile && parts->front() == "loadScene") {
        parts->resize(placeOfFile);
        return true;
    }
    bool found = false;
    for (std::size_t index = 1; parts->front() == "visit" && index < parts->size(); ++index) {
        found = cutScenePaths((*parts)[index]) || found;
    }
    return found;
}

bool readChunk(std::string_view content, std::deque<HistorySegment>& segments) {
    ByteReader bytes(content);
    const auto kind = static_cast<ChunkKind>(bytes.take<char>());
    if (kind == ChunkKind::jump || (kind == ChunkKind::check && !segments.empty())) {
        segments.push_back(
            {std::make_shared<Checkpoint>(readCheckpoint(bytes, kind == ChunkKind::jump))});
        return bytes.isDone();
    }
    if (segments.empty()) {
        return false;
    }
    HistorySegment& segment = segments.back();
    if (kind == ChunkKind::frame) {
        const double dt = segment.events.emplace_back(HistoryEvent{bytes.take<double>()}).dt;
        ++segment.frames;
        return bytes.isDone() && dt >= 0 && dt <= longestFrame;
    }
    if (kind == ChunkKind::input) {
        Value input = bytes.value();
        std::string& packed = segment.events.emplace_back().input;
        // A file must not choose what is read, watched or written on this disk.
        if (cutScenePaths(input)) {
            putValue(packed, input);
        } else {
            packed = content.substr(1);
        }
        return input.as<Value::List>() != nullptr && bytes.isDone();
    }
    return kind == ChunkKind::end;
}

}  // namespace

Result<Recorder> Recorder::create(const std::filesystem::path& path, const Checkpoint& first,
                                  const Logger& logger) {
    std::string beginning = headerOf(FileKind::recording);
    putChunk(beginning, chunkOf(first));
    Result<GrowingFile> file = GrowingFile::create(path, beginning);
    if (!file) {
        return file.error();
    }
    Recorder recorder(std::move(*file), logger);
    recorder.planAfter(first);
    return recorder;
}

void Recorder::planAfter(const Checkpoint& checkpoint) {
    constexpr std::size_t bytesPerFrame = 256;
    nextSnapshot_ = checkpoint.frame + 1 + checkpoint.snapshot.bytes.size() / bytesPerFrame;
}

void Recorder::add(const Result<Checkpoint>& checkpoint) {
    append(checkpoint ? Result<std::string>(chunkOf(*checkpoint)) : checkpoint.error());
    if (checkpoint) {
        planAfter(*checkpoint);
    }
}

void Recorder::add(const HistoryEvent& event) {
    std::string content = chunkOf(event.isFrame() ? ChunkKind::frame : ChunkKind::input);
    if (event.isFrame()) {
        put(content, event.dt);
    }
    append(std::move(content += event.input));
}

Status Recorder::finish() {
    status_ = status_ ? write(chunkOf(ChunkKind::end)) : status_;
    return status_ ? file_.sync() : status_;
}

void Recorder::append(const Result<std::string>& content) {
    if (!status_) {
        return;
    }
    status_ = content ? write(*content) : content.error();
    if (!status_) {
        logger_->write(LogLevel::error, "the recording has stopped: " + status_.error().message);
    }
}

Status Recorder::write(std::string_view content) {
    std::string chunk;
    putChunk(chunk, content);
    bytes_ += chunk.size();
    return bytes_ <= mostBinaryBytes
               ? file_.append(chunk)
               : failure(GRAFT_ERROR_OVER_LIMIT,
                         "the recording ends here, at the 4 GiB that can be opened");
}

Result<Recording> readRecording(std::string_view bytes) {
    const Result<Chunks> chunks = readChunks(bytes, FileKind::recording);
    if (!chunks) {
        return chunks.error();
    }
    Recording recording{{}, chunks->cutShort || chunks->contents.back() != chunkOf(ChunkKind::end)};
    for (const std::string_view content : chunks->contents) {
        if (!readChunk(content, recording.segments)) {
            return failure(GRAFT_ERROR_DAMAGED, "a part of it is malformed");
        }
    }
    return recording;
}

}  // namespace graft::host
