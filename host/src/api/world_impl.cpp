#include "api/world_impl.hpp"

#include "abi/world_api.hpp"
#include "api/host_row.hpp"
#include "reload/changes.hpp"
#include "save/comparison.hpp"
#include "save/snapshot.hpp"
#include "value/bytes.hpp"
#include "world/frame_runner.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

std::string sourceOf(const Checkpoint& checkpoint) {
    return concat("the checkpoint of frame ", checkpoint.frame);
}

}  // namespace

void RestorableWorld::start(std::uint64_t seed) {
    state_->get<Random>().seed(seed);
    state_->activatePlugins();
}

void RestorableWorld::keepPluginsOut() {
    state_->get<PluginInstances>().keepOut();
}

std::uint64_t RestorableWorld::frame() const {
    return state_->get<Clock>().frame();
}

const Storage& RestorableWorld::storage() const {
    return state_->storage();
}

void RestorableWorld::setJournal(Journal* journal) {
    state_->get<ActiveJournal>().set(journal);
}

Status RestorableWorld::play(const HistoryEvent& event) {
    // The Runtime of `restoreBeside` has to follow when the engine changes its game thread.
    host_->environment->gate.adopt();
    return event.isFrame() ? stepWorld(*state_, event.dt)
                           : repeatInput(*owner_, ByteReader(event.input).value());
}

void RestorableWorld::activatePlugins(const Build* restarted) {
    if (restarted != nullptr) {
        state_->get<PluginInstances>().restart(*restarted);
        state_->get<Membership>().scheduleCatchUp();
    }
    state_->activatePlugins();
}

Result<Checkpoint> RestorableWorld::capture(Padding padding, std::string memory) const try {
    Checkpoint checkpoint{frame(), std::move(memory)};
    if (const Status status =
            writeSnapshot(state_->storage(), state_->kinds(), padding, checkpoint.bytes);
        !status) {
        return status.error();
    }
    for (const auto& [id, scene] : state_->get<Scenes>().all()) {
        checkpoint.scenes[id] = {
            .source = {}, .text = scene.text, .unknown = scene.unknown, .file = scene.file};
    }
    return checkpoint;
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

Report RestorableWorld::restore(const Checkpoint& checkpoint, Loss loss) {
    return restore({checkpoint.bytes, sourceOf(checkpoint), true}, loss, checkpoint.scenes,
                   nullptr);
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
    host_->plugins->replaceWorld(state_, restoration.finish());
    state_->activatePlugins();
    return report;
}

Result<std::optional<Difference>> RestorableWorld::compareWith(const Checkpoint& first,
                                                               const Checkpoint* basis) const {
    const Result<Checkpoint> own = capture();
    if (!own || own->bytes == first.bytes) {
        return own ? Result<std::optional<Difference>>(std::nullopt) : own.error();
    }
    const ScopedCount busy = host_->environment->gate.occupy();
    Restoration restored(*host_->environment, host_->plugins->catalog(), worldTables());
    if (const Status status = restored.run({first.bytes, sourceOf(first), true}, Loss::reset);
        !status) {
        return status.error();
    }
    Restoration earlier(*host_->environment, host_->plugins->catalog(), worldTables());
    const bool hasBasis =
        basis != nullptr && earlier.run({basis->bytes, sourceOf(*basis), true}, Loss::reset);
    std::optional<Difference> difference =
        compareWorlds(restored, hasBasis ? earlier : restored, state_->storage(), state_->kinds());
    if (difference) {
        difference->frame = own->frame;
        difference->equalAt = own->frame - std::min<std::uint64_t>(own->frame, 1);
    }
    return difference;
}

std::shared_ptr<ReplayWorld> RestorableWorld::restoreBeside(const Checkpoint& checkpoint) const {
    const BuildSet& builds = *checkpoint.buildSet;
    // The BuildSet keeps the builds' files on the disk for as long as the Runtime exists.
    const auto owner = std::make_shared<std::pair<std::shared_ptr<const BuildSet>, Runtime>>(
        checkpoint.buildSet, host_->replayOptions);
    RestorableWorld& world = WorldImpl::of(owner->second.createWorld()).restorable();
    world.host_->environment->assets.copyFrom(host_->environment->assets, *builds.assets);
    for (const BuildSet::Plugin& plugin : builds.plugins) {
        if (!owner->second.load(utf8Of(plugin.file->library()))) {
            return nullptr;
        }
    }
    if (!world.restore(checkpoint, Loss::refuse)) {
        return nullptr;
    }
    for (const std::unique_ptr<Module>& module : world.host_->plugins->modules()) {
        module->build().setSuspended(builds.isSuspended(module->name()));
    }
    return {owner, &world};
}

SceneFiles WorldImpl::sceneFiles() const {
    WorldState& state = world();
    const SceneSubsystems subsystems{{state.storage(), state.errors(), state.invoker()},
                                     host_->environment->logger,
                                     state.get<Prefabs>(),
                                     state.get<Requirements>(),
                                     state.get<Drafts>(),
                                     state.get<Creation>(),
                                     state.get<Edits>(),
                                     state.get<Activity>(),
                                     state.get<Teardown>(),
                                     state.get<LayerRequests>(),
                                     state.get<Scenes>(),
                                     state.get<WritesByName>()};
    return {subsystems, host_->source, sceneInputsOf(*this)};
}

WorldImpl::Contents WorldImpl::contents() const {
    return {world().storage(), world().get<Prefabs>(), world().get<Scenes>()};
}

}  // namespace graft::host
