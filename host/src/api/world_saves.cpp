// The calls of a World that save it, open it and compare it.
#include "api/call_checks.hpp"
#include "os/overwrite.hpp"
#include "save/framing.hpp"
#include "save/json_save.hpp"
#include "save/output_files.hpp"
#include "save/snapshot.hpp"
#include "storage/shuffling.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

SaveFormat formatFor(const std::filesystem::path& file) {
    const bool isJson = inLowerCase(utf8Of(file.extension())) == ".json";
    return isJson ? SaveFormat::json : SaveFormat::snapshot;
}

Result<std::string> writeSnapshotFile(WorldState& world) {
    const Result<std::string> content = writeSnapshot(world.storage(), world.kinds());
    if (!content) {
        return content.error();
    }
    std::string file = headerOf(FileKind::snapshot);
    putChunk(file, *content);
    if (file.size() > mostBinaryBytes) {
        return failure(GRAFT_ERROR_OVER_LIMIT, "it would be beyond the 4 GiB that can be opened");
    }
    return file;
}

/// A shortage of memory cuts calls short, as a fault does.
std::uint64_t faultsAndShortages(const Environment& environment) {
    return environment.faults.count() + environment.reserve.shortages();
}

/// A fault may have left a value half written, so the save that is replaced is kept.
Status writeAfterFault(const WorldHost& host, const std::filesystem::path& file,
                       std::string_view bytes) {
    const Result<std::filesystem::path> backup = host.outputs->writeFaulted(file, bytes);
    if (!backup) {
        return backup.error();
    }
    const char* const cause =
        host.environment->faults.count() != 0 ? "a plugin has faulted" : "memory has run out";
    host.environment->logger.write(
        LogLevel::warning,
        concat(cause, ", so ", utf8Of(file), " may hold values that are half written",
               backup->empty() ? "" : "; the earlier save is kept as ", utf8Of(*backup)));
    return {};
}

}  // namespace

Status World::checkOutput(const std::filesystem::path& file, FileUse use) {
    return changing<Recorded::no>(*impl_, [&] { return impl_->host().outputs->check(file, use); });
}

Status World::reserveFile(const std::filesystem::path& file, FileUse use) {
    return changing<Recorded::no>(*impl_,
                                  [&] { return impl_->host().outputs->reserve(file, use); });
}

bool World::hasFaulted() const {
    return faultsAndShortages(*impl_->host().environment) != impl_->faultsBeforeOpen();
}

Result<std::string> World::saveBytes(SaveFormat format) {
    const auto write = [&] {
        Result<std::string> bytes =
            format == SaveFormat::json
                ? writeJsonSave(impl_->world().storage(), impl_->world().kinds())
                : writeSnapshotFile(impl_->world());
        if (bytes && hasFaulted()) {
            impl_->host().outputs->noteFaulted(*bytes);
        }
        return bytes;
    };
    return betweenFrames<Recorded::no>(*impl_, "a World can be saved", [&] {
        // A first try that runs out of memory frees the reserve for a second.
        Result<std::string> bytes = whileMemoryLasts(*impl_, write);
        return bytes || bytes.error().code != GRAFT_ERROR_OUT_OF_MEMORY ? std::move(bytes)
                                                                        : write();
    });
}

Status World::save(const std::filesystem::path& file) try {
    const Result<std::string> bytes = saveBytes(formatFor(file));
    if (!bytes) {
        return within(bytes.error(), "cannot save ", utf8Of(file), ": ");
    }
    if (Status status = checkOutput(file, FileUse::save); !status) {
        return status;
    }
    return hasFaulted() ? writeAfterFault(impl_->host(), file, *bytes) : writeDurably(file, *bytes);
} catch (const std::bad_alloc&) {
    return outOfMemory();
}

Report World::open(const std::filesystem::path& file, Force force) {
    const Result<std::string> bytes = readLastWhole(file, mostBinaryBytes);
    return bytes ? openBytes(*bytes, utf8Of(file), force) : refusedFor(bytes.error());
}

Report World::openBytes(std::string_view bytes, std::string_view source, Force force) {
    return betweenFrames<Recorded::yes>(*impl_, "a save can be opened", [&] {
        impl_->host().tellObservers(&RuntimeObserver::onWorldOpening, *this);
        History& history = impl_->history();
        history.detach();
        const std::uint64_t faults = faultsAndShortages(*impl_->host().environment);
        Report report = whileMemoryLasts(*impl_, [&] {
            return impl_->restorable().restore({bytes, source}, lossUnder(force));
        });
        if (report) {
            impl_->faultsBeforeOpen() = impl_->host().outputs->isFaulted(bytes) ? 0 : faults;
            history.startOver();
            const std::string changes = summarise(report);
            impl_->host().environment->logger.write(LogLevel::info,
                                                    concat("opened ", source, " at frame ", frame(),
                                                           changes.empty() ? "" : "; ", changes));
        }
        history.attach(static_cast<bool>(report));
        if (report) {
            impl_->host().tellObservers(&RuntimeObserver::onWorldOpened, *this);
        }
        return report;
    });
}

struct Bookmark {
    const WorldImpl* owner;
    Checkpoint checkpoint;
};

Result<std::shared_ptr<const Bookmark>> World::bookmark() {
    using Made = Result<std::shared_ptr<const Bookmark>>;
    return betweenFrames<Recorded::no>(*impl_, "a bookmark can be made", [&]() -> Made {
        Result<Checkpoint> copy = impl_->restorable().copy();
        return copy
                   ? Made(std::make_shared<const Bookmark>(Bookmark{impl_.get(), std::move(*copy)}))
                   : copy.error();
    });
}

Report World::returnTo(const Bookmark& bookmark) {
    return betweenFrames<Recorded::yes>(*impl_, "a World can return to a bookmark", [&] {
        if (bookmark.owner != impl_.get()) {
            return refusedFor(
                failure(GRAFT_ERROR_INVALID_ARGUMENT, "the bookmark is another World's"));
        }
        const std::map<Scenes::SceneId, Scenes::Scene> present = impl_->contents().scenes.all();
        History& history = impl_->history();
        history.detach();
        Report report = whileMemoryLasts(*impl_, [&] {
            return impl_->restorable().restore(bookmark.checkpoint, Loss::refuse, nullptr);
        });
        for (const auto& [id, was] : present) {
            if (Scenes::Scene* const scene = impl_->world().get<Scenes>().findScene(id);
                report && scene != nullptr && scene->source == was.source) {
                scene->stamp = was.stamp;
                scene->onDisk = was.onDisk ? was.onDisk : was.text;
            }
        }
        if (report) {
            history.startOver();
        }
        history.attach(static_cast<bool>(report));
        return report;
    });
}

Result<std::optional<Difference>> World::differenceFrom(World& first) {
    constexpr std::string_view what = "Worlds can be compared";
    const Result<Checkpoint> checkpoint = betweenFrames<Recorded::no>(
        *first.impl_, what, [&] { return first.impl_->restorable().snapshot(); });
    const auto compare = [&] { return impl_->restorable().compareWith(*checkpoint, nullptr); };
    return checkpoint ? betweenFrames<Recorded::no>(*impl_, what, compare) : checkpoint.error();
}

Status World::onRestored(std::function<void()> callback) {
    return betweenFrames<Recorded::no>(*impl_, "the callback can be set", [&] {
        impl_->restorable().onRestored(std::move(callback));
        return Status();
    });
}

Status World::shuffleOrders(std::uint64_t seed) {
    return betweenFrames<Recorded::no>(*impl_, "orders can be shuffled", [&]() -> Status {
        if (impl_->history().isAttached()) {
            return failure(GRAFT_ERROR_WRONG_PHASE,
                           "orders cannot be shuffled with a history or a recording");
        }
        WorldState& world = impl_->world();
        const Invoker::Scope scope(world.invoker());  // Moves are plugin code too.
        Status status = Shuffling::begin(world.storage(), seed, world.get<Timers>().newest());
        world.get<Pools>().shuffle(*world.storage().shuffling());
        return status;
    });
}

}  // namespace graft::host
