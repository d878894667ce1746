#include "runtime/world_home.hpp"

#include "bridge/world_api.hpp"
#include "modules/changes.hpp"
#include "persist/comparison.hpp"
#include "persist/snapshot.hpp"
#include "runtime/history.hpp"

namespace graft::host {
namespace {

SaveData dataOf(const Checkpoint& checkpoint, const std::string& source) {
    return {checkpoint.bytes, source, true};
}

std::string sourceOf(const Checkpoint& checkpoint) {
    return concat("the checkpoint of frame ", checkpoint.frame);
}

}  // namespace

Report refusedFor(Error error) {
    Report report;
    report.outcome = Report::Outcome::refused;
    report.refusals.push_back({std::move(error)});
    return report;
}

WorldHome::WorldHome(const Host& host, Dispatcher& world)
    : host_(&host), world_(&world), history_(std::make_unique<History>(*this)) {}

WorldHome::~WorldHome() = default;

Result<Checkpoint> WorldHome::capture(Padding padding, std::string memory) const {
    Checkpoint checkpoint{world_->clock().frame(), std::move(memory)};
    if (const Status status = writeSnapshot(*world_, padding, checkpoint.bytes); !status) {
        return status.error();
    }
    for (const auto& [id, scene] : world_->scenes().all()) {
        checkpoint.scenes[id] = {
            .source = {}, .text = scene.text, .unknown = scene.unknown, .file = scene.file};
    }
    return checkpoint;
}

Report WorldHome::restore(const SaveData& save, Loss loss) {
    std::set<std::string> lacking;
    Report report = restore(save, loss, {}, &lacking);
    if (lacking.empty()) {
        return report;
    }
    host_->supply(lacking);
    return restore(save, loss, {}, nullptr);
}

Report WorldHome::restore(const Checkpoint& checkpoint, Loss loss) {
    return restore(dataOf(checkpoint, sourceOf(checkpoint)), loss, checkpoint.scenes, nullptr);
}

Report WorldHome::restore(const SaveData& save, Loss loss,
                          const std::map<Scenes::SceneId, Scenes::Scene>& scenes,
                          std::set<std::string>* lacking) {
    Environment& environment = world_->environment();
    const Raised busy = environment.gate.occupy();
    Restoration restoration(environment, host_->installation->catalog(), worldApi());
    if (const Status status = restoration.run(save, loss); !status) {
        return refusedFor(status.error());
    }
    if (lacking != nullptr && host_->isLacking(restoration.world().residents().seen())) {
        *lacking = restoration.world().residents().seen();
        return {};
    }
    Report report;
    report.outcome = Report::Outcome::applied;
    planRestore(restoration, report);
    for (const auto& [id, origin] : scenes) {
        if (Scenes::Scene* scene = restoration.world().scenes().findScene(id)) {
            scene->text = origin.text;
            scene->unknown = origin.unknown;
            scene->file = origin.file;
        }
    }
    const Faults::Recording recording(environment.faults, report.faults);
    host_->installation->replaceWorld(world_, restoration.finish());
    world_->activatePlugins();
    return report;
}

Result<std::optional<Difference>> WorldHome::compareWith(const Checkpoint& checkpoint,
                                                         const Checkpoint* basis) const {
    const Result<Checkpoint> own = capture();
    if (!own || own->bytes == checkpoint.bytes) {
        return own ? Result<std::optional<Difference>>(std::nullopt) : own.error();
    }
    const Raised busy = world_->environment().gate.occupy();
    Restoration first(world_->environment(), host_->installation->catalog(), worldApi());
    if (const Status status = first.run(dataOf(checkpoint, sourceOf(checkpoint)), Loss::reset);
        !status) {
        return status.error();
    }
    Restoration earlier(world_->environment(), host_->installation->catalog(), worldApi());
    const bool hasBasis =
        basis != nullptr && earlier.run(dataOf(*basis, sourceOf(*basis)), Loss::reset);
    std::optional<Difference> difference =
        compareWorlds(first, hasBasis ? earlier : first, *world_);
    if (difference) {
        difference->frame = own->frame;
        difference->equalAt = own->frame - std::min<std::uint64_t>(own->frame, 1);
    }
    return difference;
}

}  // namespace graft::host
