// The calls of a World that save it, restore it, and move it through its history.
#include "persist/framing.hpp"
#include "persist/json_save.hpp"
#include "persist/snapshot.hpp"
#include "runtime/history.hpp"
#include "runtime/outputs.hpp"
#include "runtime/replayer.hpp"
#include "runtime/world_calls.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <cctype>

namespace graft::host {
namespace {

SaveFormat formatFor(const std::filesystem::path& file) {
    const std::string extension = utf8Of(file.extension());
    const bool isJson = std::ranges::equal(
        extension, std::string_view(".json"), {},
        [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); });
    return isJson ? SaveFormat::json : SaveFormat::snapshot;
}

Result<std::string> writeSnapshotFile(Dispatcher& world) {
    std::string content;
    if (const Status status = writeSnapshot(world, Padding::zeroed, content); !status) {
        return status.error();
    }
    std::string file = headerOf(FileKind::snapshot);
    putChunk(file, content);
    if (file.size() > mostBinaryBytes) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "it would be beyond the 4 GiB that can be opened");
    }
    return file;
}

/// A fault may have left a value half written, so the save that is replaced is kept.
Status writeAfterFault(const WorldHome& home, const std::filesystem::path& file,
                       std::string_view bytes) {
    const Result<std::filesystem::path> backup = home.host().outputs->writeFaulted(file, bytes);
    if (!backup) {
        return backup.error();
    }
    home.log(
        LogLevel::warning,
        concat("a plugin has faulted, so ", utf8Of(file), " may hold values that are half written",
               backup->empty() ? "" : "; the earlier save is kept as ", utf8Of(*backup)));
    return {};
}

}  // namespace

Status World::checkOutput(const std::filesystem::path& file, FileUse use) {
    return changing(*home_, [&] { return home_->host().outputs->check(file, use); });
}

Status World::reserveFile(const std::filesystem::path& file, FileUse use) {
    return changing(*home_, [&] { return home_->host().outputs->reserve(file, use); });
}

bool World::hasFaulted() const {
    return home_->world().environment().faults.count() != home_->history().faultsLeftBehind();
}

Result<std::string> World::saveBytes(SaveFormat format) {
    Result<std::string> bytes = betweenFrames(*home_, "a World can be saved", [&] {
        return format == SaveFormat::json ? writeJsonSave(home_->world())
                                          : writeSnapshotFile(home_->world());
    });
    if (bytes && hasFaulted()) {
        home_->host().outputs->noteFaulted(*bytes);
    }
    return bytes;
}

Status World::save(const std::filesystem::path& file) {
    const Result<std::string> bytes = saveBytes(formatFor(file));
    if (!bytes) {
        return within(bytes.error(), "cannot save ", utf8Of(file), ": ");
    }
    if (Status status = checkOutput(file, FileUse::save); !status) {
        return status;
    }
    return hasFaulted() ? writeAfterFault(*home_, file, *bytes) : writeDurably(file, *bytes);
}

Report World::open(const std::filesystem::path& file, Force force) {
    const Result<std::string> bytes = readFile(file, mostBinaryBytes);
    return bytes ? openBytes(*bytes, utf8Of(file), force) : refusedFor(bytes.error());
}

Report World::openBytes(std::string_view bytes, std::string_view source, Force force) {
    return betweenFrames(*home_, "a save can be opened", [&] {
        History& history = home_->history();
        history.detach();
        const std::uint64_t faults = home_->world().environment().faults.count();
        Report report = home_->restore({bytes, source}, lossUnder(force));
        if (report) {
            history.setFaultsLeftBehind(home_->host().outputs->isFaulted(bytes) ? 0 : faults);
            history.setReplayedFile({});
            history.timeline().clear();
            history.replayer().reset();
            const std::string changes = summarise(report);
            home_->log(LogLevel::info, concat("opened ", source, " at frame ", frame(),
                                              changes.empty() ? "" : "; ", changes));
        }
        history.attach(static_cast<bool>(report));
        return report;
    });
}

Result<std::optional<Difference>> World::differenceFrom(World& first) {
    const Result<Checkpoint> checkpoint = betweenFrames(*first.home_, "Worlds can be compared",
                                                        [&] { return first.home_->capture(); });
    return checkpoint ? betweenFrames(*home_, "Worlds can be compared",
                                      [&] { return home_->compareWith(*checkpoint); })
                      : checkpoint.error();
}

Status World::keepHistory(const HistoryOptions& options) {
    return betweenFrames(*home_, "history can be set up",
                         [&] { return home_->history().keep(options); });
}

HistoryStatus World::history() const {
    HistoryStatus status = home_->history().timeline().status(frame());
    status.edited = status.canReplay && home_->history().replayer().isEdited();
    return status;
}

Result<Rewound> World::rewind(std::uint64_t frames, Force force) {
    return betweenFrames(*home_, "a World can go back", [&] {
        return home_->history().replayer().rewind(*this, frames, lossUnder(force));
    });
}

Result<Replayed> World::replay(std::uint64_t frames) {
    return betweenFrames(*home_, "a World can replay",
                         [&] { return home_->history().replayer().replay(*this, frames); });
}

Status World::record(const std::filesystem::path& file) {
    return betweenFrames(*home_, "a recording can begin",
                         [&] { return home_->history().record(file); });
}

Status World::stopRecording() {
    return betweenFrames(*home_, "a recording can end",
                         [&] { return home_->history().stopRecording(); });
}

Report World::openRecording(const std::filesystem::path& file, Force force) {
    return betweenFrames(*home_, "a recording can be opened", [&] {
        History& history = home_->history();
        Report report = history.replayer().openRecording(*this, file, lossUnder(force));
        if (report) {
            history.setFaultsLeftBehind(0);
            history.setReplayedFile(absolutePathOf(file));
        }
        return report;
    });
}

}  // namespace graft::host
