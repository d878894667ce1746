#include "api/world_impl.hpp"

#include "api/flow_requests.hpp"
#include "api/host_row.hpp"
#include "value/bytes.hpp"
#include "world/frame_runner.hpp"

#include <graft/host/paths.hpp>

namespace graft::host {
namespace {

struct ReplayRuntime {
    ReplayRuntime(std::shared_ptr<const BuildSet> buildSet, const WorldHost& first)
        : builds(std::move(buildSet)),
          closed(builds->hasLinked()
                     ? std::make_unique<ThreadGate::NoGameThread>(first.environment->gate)
                     : nullptr),
          runtime(first.replayOptions) {}

    /// They keep the builds' files on the disk.
    std::shared_ptr<const BuildSet> builds;
    /// A linked plugin may hold the first Runtime or its World, and must not change them from here.
    std::unique_ptr<ThreadGate::NoGameThread> closed;
    Runtime runtime;
};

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
    if (!event.isFrame()) {
        return repeatInput(*owner_, ByteReader(event.input).value());
    }
    finishUnrecordedRequests(*owner_);
    return stepWorld(*state_, event.dt);
}

void RestorableWorld::activatePlugins(const Build* restarted) {
    if (restarted != nullptr) {
        state_->get<PluginInstances>().restart(*restarted);
        state_->get<Membership>().scheduleCatchUp();
    }
    state_->activatePlugins();
}

void RestorableWorld::setReplaying(Replaying replaying) {
    state_->get<Clock>().setReplaying(replaying);
}

Result<std::shared_ptr<RestorableWorld>> RestorableWorld::addWorldFor(
    const std::shared_ptr<const BuildSet>& builds) const {
    if (!builds->canRunTwice) {
        const BuildSet now = host_->plugins->buildSet();
        if (!builds->hasSameCode(now) || !builds->isSuspendedLike(now)) {
            return failure(GRAFT_ERROR_UNSUPPORTED,
                           "the builds that ran then cannot run beside the present ones, since a "
                           "plugin stays mapped or was loaded in place");
        }
        const std::shared_ptr<World> world = host_->addPassingWorld();
        return std::shared_ptr<RestorableWorld>(world, &WorldImpl::of(*world).restorable());
    }
    const auto owner = std::make_shared<ReplayRuntime>(builds, *host_);
    RestorableWorld& world = WorldImpl::of(owner->runtime.createWorld()).restorable();
    world.keepPluginsOut();
    world.host_->environment->assets.copyFrom(host_->environment->assets, *builds->assets);
    for (const BuildSet::Plugin& plugin : builds->plugins) {
        const Module* const linked = plugin.file ? nullptr : host_->plugins->find(plugin.name);
        const Report report =
            plugin.file ? owner->runtime.load(utf8Of(plugin.file->library()))
            : linked != nullptr && linked->description().linked
                ? world.host_->borrow(*linked)
                : refusedFor(failure(GRAFT_ERROR_UNKNOWN_PLUGIN, "it is no longer linked"));
        if (!report) {
            return within(report.refusals.front(), plugin.name, " cannot run as it did then: ");
        }
    }
    return std::shared_ptr<RestorableWorld>(owner, &world);
}

Result<std::shared_ptr<ReplayWorld>> RestorableWorld::restoreBeside(
    const Checkpoint& checkpoint, const std::shared_ptr<const BuildSet>& builds) const {
    const Result<std::shared_ptr<RestorableWorld>> made = addWorldFor(builds);
    if (!made) {
        return made.error();
    }
    RestorableWorld& world = **made;
    world.setReplaying(Replaying::silently);
    if (const Report report = world.restore(checkpoint, Loss::refuse, nullptr); !report) {
        return Error(report.refusals.front());
    }
    for (const std::unique_ptr<Module>& module : world.host_->plugins->modules()) {
        module->build().setSuspended(builds->isSuspended(module->name()));
    }
    return std::shared_ptr<ReplayWorld>(*made);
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
