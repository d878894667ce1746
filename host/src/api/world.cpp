#include "api/call_checks.hpp"
#include "api/flow_requests.hpp"
#include "save/world_hash.hpp"
#include "world/by_name.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/world.hpp>

namespace graft::host {
namespace {

/// Gives the result of `load()`, or says that there was no memory for the scene.
template <class Load>
Status loadingScene(const WorldImpl& impl, std::string_view source, Load load) {
    impl.world().environment().reserve.refill();
    return whileMemoryLasts(impl, load, " while ", source, " was being loaded");
}

}  // namespace

World::World(std::unique_ptr<WorldImpl> impl) : impl_(std::move(impl)) {}

World::~World() = default;

Status World::step(double dt) {
    return changing<Recorded::yes>(*impl_, [&]() -> Status {
        if (impl_->world().invoker().inCallback() || impl_->world().invoker().inFrame()) {
            return failure(GRAFT_ERROR_WRONG_PHASE,
                           "a World cannot be stepped from its own callback");
        }
        if (!(dt >= 0 && dt <= longestFrame)) {
            return failure(GRAFT_ERROR_INVALID_ARGUMENT, "a frame lasts from 0 to ", longestFrame,
                           " seconds, not ", dt);
        }
        impl_->world().environment().reserve.refill();
        carryOutRequests(*this);
        // Only the history can throw here, and would then replay something else.
        Status status = withRollback([&] { return impl_->history().step(dt); },
                                     [&] { impl_->history().timeline().forgetPast(); });
        impl_->host().afterFrame();
        carryOutRequests(*this);
        return impl_->world().invoker().addSuspensions(std::move(status), impl_->faultsReported());
    });
}

FlowEvents World::takeFlowEvents() {
    return std::exchange(impl_->flowEvents(), {});
}

std::uint64_t World::frame() const {
    return impl_->world().get<Clock>().frame();
}

double World::time() const {
    return toSeconds(impl_->world().get<Clock>().now());
}

Status World::loadScene(const std::filesystem::path& file, SceneOptions options) {
    return changing<Recorded::yes>(*impl_, [&] {
        return loadingScene(*impl_, utf8Of(file),
                            [&] { return impl_->sceneFiles().loadFile(file, options.strict); });
    });
}

Status World::loadSceneText(std::string_view json, std::string_view source, SceneOptions options) {
    const auto load = [&] {
        return impl_->sceneFiles().load(
            {std::string(source), std::make_shared<const std::string>(json), options.strict});
    };
    return changing<Recorded::yes>(*impl_, [&] { return loadingScene(*impl_, source, load); });
}

Status World::reloadScene(std::string_view source) {
    return betweenFrames<Recorded::yes>(*impl_, "a scene can be reloaded",
                                        [&] { return impl_->sceneFiles().reload(source, {}); });
}

Status World::reloadSceneText(std::string_view json, std::string_view source) {
    return betweenFrames<Recorded::yes>(*impl_, "a scene can be reloaded",
                                        [&] { return impl_->sceneFiles().reload(source, json); });
}

Status World::saveScene(std::string_view source, std::string_view json,
                        const std::vector<GraftActor>& actors,
                        const std::vector<SceneChild>& children) {
    return betweenFrames<Recorded::yes>(*impl_, "a scene can be saved", [&] {
        Status status = impl_->sceneFiles().save(source, std::make_shared<const std::string>(json),
                                                 actors, children);
        if (status) {
            impl_->slotScenes().forget(impl_->world().get<Scenes>().scenesFrom(source).front());
        }
        return status;
    });
}

Result<GraftActor> World::find(std::string_view reference) const {
    return reading(*impl_, [&] { return findActor(impl_->world().storage(), reference); });
}

std::size_t World::count() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        impl_->world().storage().actors().all(),
        [](const ActorRecord& record) { return record.stage > Stage::drafted && !record.dying; }));
}

Result<std::size_t> World::count(std::string_view archetype) const {
    return reading(*impl_, [&]() -> Result<std::size_t> {
        const Storage& storage = impl_->world().storage();
        const Prefabs& prefabs = impl_->world().get<Prefabs>();
        if (const Prefabs::Prefab* prefab = prefabs.find(archetype)) {
            const std::vector<GraftActor> actors = storage.actors().living();
            return static_cast<std::size_t>(std::ranges::count_if(actors, [&](GraftActor actor) {
                return prefabs.of(actor) != nullptr && prefabs.kindOf(actor) == prefab->name;
            }));
        }
        const std::optional<ArchetypeIndex> index = storage.catalog().findArchetype(archetype);
        if (!index) {
            return prefabs.resolve(archetype).error();
        }
        return storage.actors()
            .living([&](const ActorRecord& record) {
                return storage.catalog()
                           .archetype(record.archetype)
                           .successor.value_or(record.archetype) == *index;
            })
            .size();
    });
}

Result<std::vector<std::string_view>> World::components(GraftActor actor) const {
    return reading(*impl_, [&] { return componentsOf(impl_->world().storage(), actor); });
}

Result<std::vector<SlotInfo>> World::slots(GraftActor actor) const {
    return reading(*impl_, [&] { return slotsOf(impl_->world().storage(), actor); });
}

Result<Value> World::get(GraftActor actor, std::string_view component,
                         std::string_view path) const {
    return reading(*impl_,
                   [&] { return readComponent(impl_->world().storage(), actor, component, path); });
}

Result<Value> World::getResource(std::string_view resource, std::string_view path) const {
    return reading(*impl_, [&] { return readResource(impl_->world().storage(), resource, path); });
}

Result<std::vector<Parked>> World::parked() const {
    return reading(
        *impl_, [&] { return Result<std::vector<Parked>>(impl_->world().get<Parking>().list()); });
}

std::uint64_t World::hash() const {
    return hashWorld(impl_->world().storage(), impl_->world().kinds());
}

graft::World World::view() const {
    return graft::World(&impl_->world().get<PluginInstances>().engine());
}

graft::World World::viewOf(std::string_view plugin) const {
    return graft::World(impl_->world().get<PluginInstances>().find(plugin));
}

}  // namespace graft::host
