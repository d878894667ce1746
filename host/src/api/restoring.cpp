// How a World is copied, restored and compared.
#include "abi/world_api.hpp"
#include "api/call_checks.hpp"
#include "checkpoint/world_restorer.hpp"
#include "reload/changes.hpp"
#include "save/comparison.hpp"

namespace graft::host {
namespace {

std::string nameOfCheckpoint(const Checkpoint& checkpoint) {
    return concat("the checkpoint of frame ", checkpoint.frame);
}

}  // namespace

Result<Checkpoint> RestorableWorld::copy() {
    Result<std::shared_ptr<const WorldCopy>> made = copier_.copy(*state_);
    return made ? Result(Checkpoint{frame(), std::move(*made)}) : made.error();
}

Result<Checkpoint> RestorableWorld::snapshot() const try {
    Result<Snapshot> made = snapshotOf(*state_);
    return made ? Result(Checkpoint{frame(), nullptr, std::move(*made)}) : made.error();
} catch (const std::bad_alloc&) {
    return outOfMemory();
}

Result<const Snapshot*> RestorableWorld::snapshotIn(const Checkpoint& checkpoint,
                                                    Snapshot& made) const try {
    if (!checkpoint.copy) {
        return &checkpoint.snapshot;
    }
    Result<Snapshot> converted = snapshotOf(*checkpoint.copy, *host_->environment, worldTables());
    if (!converted) {
        return within(converted.error(), nameOfCheckpoint(checkpoint), ": ");
    }
    return &(made = std::move(*converted));
} catch (const std::bad_alloc&) {
    return outOfMemory();
}

Report RestorableWorld::restore(const SaveData& save, Loss loss) {
    std::set<std::string> missing;
    Report report = restore(save, loss, {}, &missing);
    if (missing.empty()) {
        return report;
    }
    host_->source.loadStandard(missing);
    return restore(save, loss, {}, nullptr);
}

Report RestorableWorld::restore(const Checkpoint& checkpoint, Loss loss,
                                const Checkpoint* present) {
    // A suspended plugin could not be told.
    if (checkpoint.copy && copier_.hasMade(*checkpoint.copy) &&
        checkpoint.copy->links == host_->environment->links && state_->invoker().allRun()) {
        if (std::optional<Report> report = restoreInPlace(*checkpoint.copy, present)) {
            return std::move(*report);
        }
    }
    Snapshot made;
    const Result<const Snapshot*> saved = snapshotIn(checkpoint, made);
    return saved ? restore({(*saved)->bytes, nameOfCheckpoint(checkpoint), true}, loss,
                           (*saved)->scenes, nullptr)
                 : refusedFor(saved.error());
}

std::optional<Report> RestorableWorld::restoreInPlace(const WorldCopy& wanted,
                                                      const Checkpoint* present) {
    Environment& environment = *host_->environment;
    const ScopedCount busy = environment.gate.occupy();
    const Invoker::Series series(state_->invoker());
    auto& instances = state_->get<PluginInstances>();
    Report report;
    const Faults::Recording recording(environment.faults, report.faults);
    const bool isAsCopied = !instances.leaveForRestore() && present != nullptr;
    const Result<std::shared_ptr<const WorldCopy>> now =
        isAsCopied ? present->copy : copier_.copy(*state_);
    bool isRestored = false;
    if (now && WorldRestorer::fits(**now, wanted)) {
        const Invoker::Scope scope(state_->invoker());  // Destructors are plugin code too.
        WorldRestorer restorer(*state_, **now, wanted);
        if (whileMemoryLasts(*owner_, [&] { return restorer.prepare(); })) {
            restorer.commit();
            isRestored = !restorer.values().hasFailed();
            report.approximate = restorer.values().hasLostOrder();
            state_->storage().versions().advance();
            if (restorer.endsTables()) {
                instances.forgetLookups();
                state_->storage().versions().beginEra(++environment.eras);
            }
            isRestored && !report.approximate ? copier_.adopt(*state_, wanted) : copier_.forget();
            if (!isRestored) {
                environment.reserve.noteShortage();  // Some value may be half written.
            }
        }
    }
    instances.enterAfterRestore();
    if (!isRestored) {
        return std::nullopt;
    }
    announceRestore();
    report.outcome = Report::Outcome::applied;
    return report;
}

Report RestorableWorld::restore(const SaveData& save, Loss loss,
                                const std::map<Scenes::SceneId, Scenes::Scene>& scenes,
                                std::set<std::string>* missing) {
    Environment& environment = *host_->environment;
    const ScopedCount busy = environment.gate.occupy();
    Restoration restoration(environment, host_->plugins->catalog(), worldTables());
    if (const Status status = restoration.run(save, loss); !status) {
        return refusedFor(status.error());
    }
    const std::set<std::string>& seen = restoration.world().get<PluginInstances>().seen();
    const auto isMissing = [&](const std::string& plugin) {
        return !host_->plugins->hasEverRun(plugin) &&
               host_->source.unloadedStandard().contains(plugin);
    };
    if (missing != nullptr && std::ranges::any_of(seen, isMissing)) {
        *missing = seen;
        return {};
    }
    Report report;
    report.outcome = Report::Outcome::applied;
    planRestore(restoration, host_->plugins->catalog(), report);
    for (const auto& [id, origin] : scenes) {
        if (Scenes::Scene* scene = restoration.world().get<Scenes>().findScene(id)) {
            scene->text = origin.text;
            scene->unknown = origin.unknown;
            scene->file = origin.file;
        }
    }
    const Faults::Recording recording(environment.faults, report.faults);
    restoration.world().get<Clock>().setReplaying(state_->get<Clock>().replaying());
    copier_.forget();
    host_->plugins->replaceWorld(state_, restoration.finish());
    state_->activatePlugins();
    announceRestore();
    return report;
}

void RestorableWorld::announceRestore() {
    state_->get<PluginInstances>().announceRestore();
    if (onRestored_) {
        const Invoker::Scope scope(state_->invoker());
        onRestored_();
    }
}

Status RestorableWorld::restoreAside(const Checkpoint& checkpoint, Restoration& restoration) const {
    Snapshot made;
    const Result<const Snapshot*> saved = snapshotIn(checkpoint, made);
    return saved
               ? restoration.run({(*saved)->bytes, nameOfCheckpoint(checkpoint), true}, Loss::reset)
               : saved.error();
}

bool RestorableWorld::hasBytesOf(const Checkpoint& checkpoint) {
    if (!checkpoint.copy) {
        const Result<Checkpoint> own = snapshot();
        return own && own->snapshot.bytes == checkpoint.snapshot.bytes;
    }
    if (!copier_.hasMade(*checkpoint.copy)) {
        return false;
    }
    const Result<std::shared_ptr<const WorldCopy>> own =
        copier_.copy(*state_, checkpoint.copy.get());
    return own && (*own)->hasSameBytes(*checkpoint.copy);
}

Result<std::optional<Difference>> RestorableWorld::compareWith(const Checkpoint& first,
                                                               const Checkpoint* basis) {
    if (hasBytesOf(first)) {
        return std::optional<Difference>();
    }
    const ScopedCount busy = host_->environment->gate.occupy();
    Restoration restored(*host_->environment, host_->plugins->catalog(), worldTables());
    if (const Status status = restoreAside(first, restored); !status) {
        return status.error();
    }
    Restoration earlier(*host_->environment, host_->plugins->catalog(), worldTables());
    const bool hasBasis = basis != nullptr && restoreAside(*basis, earlier);
    std::optional<Difference> difference =
        compareWorlds(restored, hasBasis ? earlier : restored, state_->storage(), state_->kinds());
    if (difference) {
        difference->frame = frame();
        difference->equalAt = frame() - std::min<std::uint64_t>(frame(), 1);
    }
    return difference;
}

Status RestorableWorld::findDifferences(const Checkpoint& first, const DifferenceSink& sink) {
    if (hasBytesOf(first)) {
        return {};
    }
    const ScopedCount busy = host_->environment->gate.occupy();
    Restoration restored(*host_->environment, host_->plugins->catalog(), worldTables());
    Status status = restoreAside(first, restored);
    if (status) {
        findAllDifferences(restored, state_->storage(), sink);
    }
    return status;
}

}  // namespace graft::host
