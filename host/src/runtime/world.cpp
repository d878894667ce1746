#include "dispatch/dispatcher.hpp"
#include "persist/by_name.hpp"
#include "persist/world_hash.hpp"
#include "runtime/history.hpp"
#include "runtime/scene_files.hpp"
#include "runtime/world_calls.hpp"

#include <graft/host/world.hpp>

namespace graft::host {
namespace {

Value argumentOf(std::string_view text) {
    return std::string(text);
}

Value argumentOf(Value value) {
    return value;
}

/// For `journaled`: a call by its name and arguments, as world_inputs.cpp reads it.
template <class... Args>
auto inputNamed(const char* name, const Args&... args) {
    return [&, name] { return Value::List{name, argumentOf(args)...}; };
}

/// Gives what `call()` does, as a change that the World's history hears of.
template <class Describe, class Call>
auto editing(const WorldHome& home, Describe input, Call call) {
    return changing(home, [&] { return journaled(home.world().journal(), input, call); });
}

/// The same for a `call()` on an actor that gives a bare code.
template <class Describe, class Call>
Status changingActor(const WorldHome& home, Describe input, GraftActor actor, Call call) {
    return editing(home, input, [&] { return outcomeFor(home.world(), actor, call()); });
}

/// Looks up a component by name, and gives the outcome of `call(type)`.
template <class Describe, class Call>
Status withComponent(const WorldHome& home, Describe input, GraftActor actor,
                     std::string_view component, Call call) {
    return editing(home, input, [&]() -> Status {
        const Result<TypeIndex> type =
            home.world().storage().catalog().usable(Role::component, component);
        return type ? outcomeFor(home.world(), actor, call(*type)) : type.error();
    });
}

/// Makes a message, and gives the outcome of `post(Letter)`.
template <class Describe, class Post>
Status withLetter(const WorldHome& home, Describe input, std::string_view message,
                  const Value& fields, std::uint64_t peer, Post post) {
    return editing(home, input, [&]() -> Status {
        const Result<Payload> payload = makePayload(home.world().storage(), message, fields);
        return payload ? post(Letter{payload->type, payload->value.data(), 0, peer})
                       : payload.error();
    });
}

}  // namespace

World::World(std::unique_ptr<WorldHome> home) : home_(std::move(home)) {}

World::~World() = default;

Status World::step(double dt) {
    return changing(*home_, [&]() -> Status {
        if (home_->world().invoker().inCallback() || home_->world().inFrame()) {
            return failure(GRAFT_ERROR_WRONG_PHASE,
                           "a World cannot be stepped from its own callback");
        }
        if (!(dt >= 0 && dt <= longestFrame)) {
            return failure(GRAFT_ERROR_INVALID_ARGUMENT, "a frame lasts from 0 to ", longestFrame,
                           " seconds, not ", dt);
        }
        Status status = home_->history().step(dt);
        home_->host().afterFrame();
        return status;
    });
}

std::uint64_t World::frame() const {
    return home_->world().clock().frame();
}

double World::time() const {
    return toSeconds(home_->world().clock().now());
}

Status World::loadScene(const std::filesystem::path& file, SceneOptions options) {
    return changing(*home_, [&] { return loadSceneFile(*home_, file, options); });
}

Status World::loadSceneText(std::string_view json, std::string_view source, SceneOptions options) {
    return changing(*home_, [&] {
        return host::loadScene(*home_, {std::string(source),
                                        std::make_shared<const std::string>(json), options.strict});
    });
}

Status World::reloadScene(std::string_view source) {
    return betweenFrames(*home_, "a scene can be reloaded",
                         [&] { return reloadScenes(*home_, source, {}); });
}

Status World::reloadSceneText(std::string_view json, std::string_view source) {
    return betweenFrames(*home_, "a scene can be reloaded",
                         [&] { return reloadScenes(*home_, source, json); });
}

Status World::saveScene(std::string_view source, std::string_view json,
                        const std::vector<GraftActor>& actors) {
    return betweenFrames(*home_, "a scene can be saved", [&] {
        return saveSceneFile(*home_, source, std::make_shared<const std::string>(json), actors);
    });
}

Status World::unloadScene(std::string_view source) {
    return editing(*home_, inputNamed("unloadScene", source), [&] {
        return home_->world().errors().status(home_->world().scenes().unloadScene(source));
    });
}

Result<GraftActor> World::spawn(const Spawn& spawn) {
    GraftActor actor = 0;
    const auto input = [&] {
        return Value::List{"spawn",
                           std::string(spawn.archetype),
                           std::string(spawn.name),
                           std::string(spawn.layer),
                           spawn.active,
                           static_cast<GraftStartPolicy>(spawn.start)};
    };
    const Status status = editing(*home_, input, [&] {
        return home_->world().errors().status(home_->world().drafts().spawn(spawn, {}, actor));
    });
    return status ? Result<GraftActor>(actor) : status.error();
}

Status World::destroy(GraftActor actor) {
    return changingActor(*home_, inputNamed("destroy", Value::Handle{actor}), actor,
                         [&] { return home_->world().teardown().destroy(actor); });
}

Result<GraftActor> World::find(std::string_view reference) const {
    return reading(*home_, [&] { return findActor(home_->world().storage(), reference); });
}

std::size_t World::count() const {
    return home_->world().storage().actors().living().size();
}

Result<std::size_t> World::count(std::string_view archetype) const {
    return reading(*home_, [&]() -> Result<std::size_t> {
        const Storage& storage = home_->world().storage();
        const Prefabs& prefabs = home_->world().prefabs();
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
    return changingActor(*home_, inputNamed("setActive", Value::Handle{actor}, active), actor,
                         [&] { return home_->world().activity().setActive(actor, active); });
}

Status World::setEnabled(GraftActor actor, std::string_view component, bool enabled) {
    return withComponent(*home_, inputNamed("setEnabled", Value::Handle{actor}, component, enabled),
                         actor, component, [&](TypeIndex type) {
                             return home_->world().activity().setEnabled(actor, type, enabled);
                         });
}

Status World::setPresented(std::string_view layer, bool presented) {
    return editing(*home_, inputNamed("setPresented", layer, presented), [&] {
        return home_->world().errors().status(
            home_->world().layerKeeper().setPresented(layer, presented));
    });
}

Result<std::vector<std::string_view>> World::components(GraftActor actor) const {
    return reading(*home_, [&] { return componentsOf(home_->world().storage(), actor); });
}

Result<std::vector<SlotInfo>> World::slots(GraftActor actor) const {
    return reading(*home_, [&] { return slotsOf(home_->world().storage(), actor); });
}

Result<Value> World::get(GraftActor actor, std::string_view component,
                         std::string_view path) const {
    return reading(*home_,
                   [&] { return readComponent(home_->world().storage(), actor, component, path); });
}

Status World::set(GraftActor actor, std::string_view component, std::string_view path,
                  const Value& value) {
    return editing(*home_, inputNamed("set", Value::Handle{actor}, component, path, value),
                   [&] { return writeComponent(home_->world(), actor, component, path, value); });
}

Status World::add(GraftActor actor, std::string_view component) {
    return withComponent(
        *home_, inputNamed("add", Value::Handle{actor}, component), actor, component,
        [&](TypeIndex type) { return home_->world().edits().add(actor, type, nullptr); });
}

Status World::remove(GraftActor actor, std::string_view component) {
    return withComponent(
        *home_, inputNamed("remove", Value::Handle{actor}, component), actor, component,
        [&](TypeIndex type) { return home_->world().edits().remove(actor, type); });
}

Result<Value> World::getResource(std::string_view resource, std::string_view path) const {
    return reading(*home_, [&] { return readResource(home_->world().storage(), resource, path); });
}

Status World::setResource(std::string_view resource, std::string_view path, const Value& value) {
    return editing(*home_, inputNamed("setResource", resource, path, value),
                   [&] { return writeResource(home_->world(), resource, path, value); });
}

Status World::send(GraftActor actor, std::string_view message, const Value& payload,
                   std::uint64_t peer) {
    return withLetter(*home_, inputNamed("send", Value::Handle{actor}, message, payload, peer),
                      message, payload, peer, [&](const Letter& letter) {
                          return outcomeFor(home_->world(), actor,
                                            home_->world().messages().send(actor, letter));
                      });
}

Status World::emit(std::string_view message, const Value& payload, std::uint64_t peer) {
    return withLetter(
        *home_, inputNamed("emit", message, payload, peer), message, payload, peer,
        [&](const Letter& letter) {
            return home_->world().errors().status(home_->world().messages().emit(letter));
        });
}

Status World::preview(std::string_view message, const Value& settings) {
    return withLetter(*home_, inputNamed("preview", message, settings), message, settings, 0,
                      [&](const Letter& letter) {
                          return home_->world().errors().status(home_->world().broadcasts().preview(
                              true, letter.type, letter.payload));
                      });
}

Result<std::vector<Parked>> World::parked() const {
    return reading(*home_,
                   [&] { return Result<std::vector<Parked>>(home_->world().parking().list()); });
}

Result<std::vector<Parked>> World::purge(std::string_view type, std::string_view field) {
    const auto purge = [&]() -> Result<std::vector<Parked>> {
        std::vector<Parked> purged = home_->world().parking().purge(type, field);
        if (purged.empty() && !type.empty()) {
            return failure(GRAFT_ERROR_ABSENT, "nothing is parked of ", type,
                           field.empty() ? "" : ".", field);
        }
        return purged;
    };
    return betweenFrames(*home_, "parked data can be purged",
                         [&] { return editing(*home_, inputNamed("purge", type, field), purge); });
}

std::uint64_t World::hash() const {
    return hashWorld(home_->world());
}

graft::World World::view() const {
    return graft::World(&home_->world().residents().engine());
}

graft::World World::viewOf(std::string_view plugin) const {
    return graft::World(home_->world().residents().find(plugin));
}

}  // namespace graft::host
