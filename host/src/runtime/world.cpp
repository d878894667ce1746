#include "dispatch/dispatcher.hpp"
#include "persist/by_name.hpp"
#include "persist/scene_loader.hpp"
#include "persist/world_hash.hpp"

#include "runtime/scene_files.hpp"
#include "runtime/threads.hpp"

#include <graft/host/world.hpp>

namespace graft::host {
namespace {

/// Each gives what `call()` does, if this thread may change the World, or read it.
template <class Call>
auto changing(Dispatcher& world, Call call) -> decltype(call()) {
    const HostSide hostSide;
    if (!world.environment().gate.onGameThread()) {
        return notOnGameThread();
    }
    auto result = call();
    world.invoker().collectCrashes();
    return result;
}

template <class Call>
auto reading(const Dispatcher& world, Call call) -> decltype(call()) {
    const HostSide hostSide;
    return world.environment().gate.mayRead() ? call() : notBetweenFrames();
}

/// The same for what cannot be done in a frame or a callback.
template <class Call>
auto betweenFrames(Dispatcher& world, std::string_view what, Call call) -> decltype(call()) {
    return changing(world, [&]() -> decltype(call()) {
        if (world.invoker().inCallback() || world.environment().gate.isBusy()) {
            return failure(GRAFT_ERROR_WRONG_PHASE, what, " only between frames");
        }
        return call();
    });
}

/// The same for a `call()` on an actor that gives a bare code.
template <class Call>
Status changingActor(Dispatcher& world, GraftActor actor, Call call) {
    return changing(world, [&] { return outcomeFor(world, actor, call()); });
}

/// Looks up a component by name, and gives the outcome of `call(type)`.
template <class Call>
Status withComponent(Dispatcher& world, GraftActor actor, std::string_view component, Call call) {
    return changing(world, [&]() -> Status {
        const Result<TypeIndex> type = world.storage().catalog().usable(Role::component, component);
        return type ? outcomeFor(world, actor, call(*type)) : type.error();
    });
}

/// Makes a message, and gives the outcome of `post(Letter)`.
template <class Post>
Status withLetter(Dispatcher& world, std::string_view message, const Value& fields,
                  std::uint64_t peer, Post post) {
    return changing(world, [&]() -> Status {
        const Result<Payload> payload = makePayload(world.storage(), message, fields);
        return payload ? post(Letter{payload->type, payload->value.data(), 0, peer})
                       : payload.error();
    });
}

}  // namespace

World::World(Dispatcher& dispatcher, std::function<void()> afterFrame)
    : dispatcher_(&dispatcher), afterFrame_(std::move(afterFrame)) {}

Status World::step(double dt) {
    return changing(*dispatcher_, [&]() -> Status {
        if (dispatcher_->invoker().inCallback() || dispatcher_->inFrame()) {
            return failure(GRAFT_ERROR_WRONG_PHASE,
                           "a World cannot be stepped from its own callback");
        }
        if (!(dt >= 0 && dt <= longestFrame)) {
            return failure(GRAFT_ERROR_INVALID_ARGUMENT, "a frame cannot last ", dt, " seconds");
        }
        Status status = dispatcher_->step(dt);
        afterFrame_();
        return status;
    });
}

std::uint64_t World::frame() const {
    return dispatcher_->clock().frame();
}

double World::time() const {
    return toSeconds(dispatcher_->clock().now());
}

Status World::loadScene(const std::filesystem::path& file, SceneOptions options) {
    return changing(*dispatcher_, [&] { return loadSceneFile(*dispatcher_, file, options); });
}

Status World::loadSceneText(std::string_view json, std::string_view source, SceneOptions options) {
    return changing(*dispatcher_, [&] {
        return instantiateScene(
            *dispatcher_,
            {std::string(source), std::make_shared<const std::string>(json), options.strict});
    });
}

Status World::reloadScene(std::string_view source) {
    return betweenFrames(*dispatcher_, "a scene can be reloaded",
                         [&] { return reloadScenes(*dispatcher_, source, {}); });
}

Status World::reloadSceneText(std::string_view json, std::string_view source) {
    return betweenFrames(*dispatcher_, "a scene can be reloaded",
                         [&] { return reloadScenes(*dispatcher_, source, json); });
}

Status World::unloadScene(std::string_view source) {
    return changing(*dispatcher_, [&] {
        return dispatcher_->errors().status(dispatcher_->levels().unloadScene(source));
    });
}

Result<GraftActor> World::spawn(const Spawn& spawn) {
    GraftActor actor = 0;
    const Status status = changing(*dispatcher_, [&] {
        return dispatcher_->errors().status(dispatcher_->drafts().spawn(spawn, {}, {}, actor));
    });
    return status ? Result<GraftActor>(actor) : status.error();
}

Status World::destroy(GraftActor actor) {
    return changingActor(*dispatcher_, actor,
                         [&] { return dispatcher_->teardown().destroy(actor); });
}

Result<GraftActor> World::find(std::string_view reference) const {
    return reading(*dispatcher_, [&] { return findActor(dispatcher_->storage(), reference); });
}

std::size_t World::count() const {
    return dispatcher_->storage().actors().living().size();
}

Result<std::size_t> World::count(std::string_view archetype) const {
    return reading(*dispatcher_, [&]() -> Result<std::size_t> {
        const Storage& storage = dispatcher_->storage();
        const Prefabs& prefabs = dispatcher_->prefabs();
        if (const Prefabs::Prefab* prefab = prefabs.find(archetype)) {
            const std::vector<GraftActor> actors = storage.actors().living();
            return static_cast<std::size_t>(std::ranges::count(
                actors, prefab, [&](GraftActor actor) { return prefabs.of(actor); }));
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

Status World::setActive(GraftActor actor, bool active) {
    return changingActor(*dispatcher_, actor,
                         [&] { return dispatcher_->activity().setActive(actor, active); });
}

Status World::setEnabled(GraftActor actor, std::string_view component, bool enabled) {
    return withComponent(*dispatcher_, actor, component, [&](TypeIndex type) {
        return dispatcher_->activity().setEnabled(actor, type, enabled);
    });
}

Status World::setPresented(std::string_view layer, bool presented) {
    return changing(*dispatcher_, [&] {
        return dispatcher_->errors().status(dispatcher_->levels().setPresented(layer, presented));
    });
}

Result<std::vector<std::string_view>> World::components(GraftActor actor) const {
    return reading(*dispatcher_, [&] { return componentsOf(dispatcher_->storage(), actor); });
}

Result<Value> World::get(GraftActor actor, std::string_view component,
                         std::string_view path) const {
    return reading(*dispatcher_,
                   [&] { return readComponent(dispatcher_->storage(), actor, component, path); });
}

Status World::set(GraftActor actor, std::string_view component, std::string_view path,
                  const Value& value) {
    return changing(*dispatcher_,
                    [&] { return writeComponent(*dispatcher_, actor, component, path, value); });
}

Status World::add(GraftActor actor, std::string_view component) {
    return withComponent(*dispatcher_, actor, component, [&](TypeIndex type) {
        return dispatcher_->edits().add(actor, type, nullptr);
    });
}

Status World::remove(GraftActor actor, std::string_view component) {
    return withComponent(*dispatcher_, actor, component,
                         [&](TypeIndex type) { return dispatcher_->edits().remove(actor, type); });
}

Result<Value> World::getResource(std::string_view resource, std::string_view path) const {
    return reading(*dispatcher_,
                   [&] { return readResource(dispatcher_->storage(), resource, path); });
}

Status World::setResource(std::string_view resource, std::string_view path, const Value& value) {
    return changing(*dispatcher_,
                    [&] { return writeResource(*dispatcher_, resource, path, value); });
}

Status World::send(GraftActor actor, std::string_view message, const Value& payload,
                   std::uint64_t peer) {
    return withLetter(*dispatcher_, message, payload, peer, [&](const Letter& letter) {
        return outcomeFor(*dispatcher_, actor, dispatcher_->messages().send(actor, letter));
    });
}

Status World::emit(std::string_view message, const Value& payload, std::uint64_t peer) {
    return withLetter(*dispatcher_, message, payload, peer, [&](const Letter& letter) {
        return dispatcher_->errors().status(dispatcher_->messages().emit(letter));
    });
}

Status World::preview(std::string_view message, const Value& settings) {
    return withLetter(*dispatcher_, message, settings, 0, [&](const Letter& letter) {
        return dispatcher_->errors().status(
            dispatcher_->broadcasts().preview(true, letter.type, letter.payload));
    });
}

Result<std::vector<Parked>> World::parked() const {
    return reading(*dispatcher_,
                   [&] { return Result<std::vector<Parked>>(dispatcher_->parking().list()); });
}

Result<std::vector<Parked>> World::purge(std::string_view type, std::string_view field) {
    return betweenFrames(*dispatcher_, "parked data can be purged",
                         [&]() -> Result<std::vector<Parked>> {
                             std::vector<Parked> purged = dispatcher_->parking().purge(type, field);
                             if (purged.empty() && !type.empty()) {
                                 return failure(GRAFT_ERROR_ABSENT, "nothing is parked of ", type,
                                                field.empty() ? "" : ".", field);
                             }
                             return purged;
                         });
}

std::uint64_t World::hash() const {
    return hashWorld(*dispatcher_);
}

graft::World World::view() const {
    return graft::World(&dispatcher_->residents().engine());
}

graft::World World::viewOf(std::string_view plugin) const {
    return graft::World(dispatcher_->residents().find(plugin));
}

}  // namespace graft::host
