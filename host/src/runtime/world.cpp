#include "dispatch/dispatcher.hpp"
#include "dispatch/draft.hpp"
#include "persist/scene_loader.hpp"
#include "persist/world_hash.hpp"
#include "platform/files.hpp"
#include "schema/field_path.hpp"

#include <graft/host/world.hpp>

#include <algorithm>
#include <cmath>

namespace graft::host {
namespace {

/// The outcome of a call on an actor, with the actor named in the message.
Status outcome(Dispatcher& world, GraftActor actor, GraftStatus code) {
    const Status status = world.errors().status(code);
    return status ? status : within(status.error(), world.storage().label(actor), ": ");
}

/// Looks up a component by name, and gives the outcome of `call(type)`.
template <class Call>
Status withComponent(Dispatcher& world, GraftActor actor, std::string_view component, Call call) {
    const Result<TypeIndex> type = world.storage().catalog().component(component);
    return type ? outcome(world, actor, call(*type)) : type.error();
}

Result<Cell> findCell(const Storage& storage, GraftActor actor, std::string_view component) {
    const Result<TypeIndex> type = storage.catalog().component(component);
    if (!type) {
        return type.error();
    }
    if (storage.actors().find(actor) == nullptr) {
        return failure(GRAFT_ERROR_STALE_HANDLE, formatHandle(actor), " does not exist any more");
    }
    if (const Cell cell = storage.find(actor, *type)) {
        return cell;
    }
    return failure(GRAFT_ERROR_ABSENT, storage.label(actor), ": the actor has no ", component);
}

/// A copy of `source`, or the default, with `value` written at `path`.
Result<Instance> edited(const World& world, const TypePtr& type, const void* source,
                        std::string_view path, const Value& value) {
    Result<Instance> instance = Instance::make(type, source);
    if (!instance) {
        return instance;
    }
    Decoder decoder(
        {.findActor = [&](std::string_view reference) { return world.find(reference); }});
    if (const Status status = writePath(*type, instance->data(), path, value, decoder); !status) {
        return status.error();
    }
    return instance;
}

template <class Predicate>
std::size_t countLiving(const ActorRecords& actors, Predicate matches) {
    const std::vector<GraftActor> handles = actors.handles();
    return static_cast<std::size_t>(std::count_if(
        handles.begin(), handles.end(),
        [&](GraftActor actor) { return !actors[actor].dying && matches(actors[actor]); }));
}

}  // namespace

World::World(Dispatcher& dispatcher, const Logger& logger, std::function<void()> afterFrame)
    : dispatcher_(&dispatcher), logger_(&logger), afterFrame_(std::move(afterFrame)) {}

Status World::step(double dt) {
    if (dispatcher_->invoker().inCallback()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "a World cannot be stepped from its own callback");
    }
    if (!std::isfinite(dt) || dt < 0) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "a frame cannot last ", dt, " seconds");
    }
    Status status = dispatcher_->step(dt);
    afterFrame_();
    return status;
}

std::uint64_t World::frame() const {
    return dispatcher_->frame();
}

double World::time() const {
    return dispatcher_->time();
}

Status World::loadScene(const std::filesystem::path& file, SceneOptions options) {
    const Result<std::string> json = readFile(file);
    return json ? loadSceneText(*json, file.string(), options) : json.error();
}

Status World::loadSceneText(std::string_view json, std::string_view source, SceneOptions options) {
    const Status status = instantiateScene(*dispatcher_, json, [&](const Error& error) {
        if (!options.strict) {
            logger_->write(LogLevel::warning, concat(source, ": ", error.message));
        }
        return options.strict ? Status(error) : Status();
    });
    return status ? status : within(status.error(), source, ": ");
}

Result<GraftActor> World::spawn(const Spawn& spawn) {
    Draft draft(dispatcher_->creation(), dispatcher_->teardown());
    const GraftStatus added = draft.add(spawn);
    const GraftActor actor = draft[0];
    const Status status = dispatcher_->errors().status(added == GRAFT_OK ? draft.commit() : added);
    return status ? Result<GraftActor>(actor) : status.error();
}

Status World::destroy(GraftActor actor) {
    return outcome(*dispatcher_, actor, dispatcher_->teardown().destroy(actor));
}

Result<GraftActor> World::find(std::string_view reference) const {
    const Storage& storage = dispatcher_->storage();
    if (const std::optional<GraftActor> handle = parseHandle(reference)) {
        if (!storage.actors().isAlive(*handle)) {
            return failure(GRAFT_ERROR_STALE_HANDLE, "no living actor has the handle ", reference);
        }
        return *handle;
    }
    if (const GraftActor actor = storage.names().find(reference); actor != 0) {
        return actor;
    }
    return failure(GRAFT_ERROR_UNKNOWN_ACTOR, "no actor is named \"", reference, "\"");
}

std::size_t World::count() const {
    return countLiving(dispatcher_->storage().actors(), [](const ActorRecord&) { return true; });
}

Result<std::size_t> World::count(std::string_view archetype) const {
    const Storage& storage = dispatcher_->storage();
    const std::optional<ArchetypeIndex> index = storage.catalog().findArchetype(archetype);
    if (!index) {
        return storage.catalog().spawnable(archetype).error();
    }
    return countLiving(storage.actors(),
                       [&](const ActorRecord& record) { return record.archetype == *index; });
}

Status World::setActive(GraftActor actor, bool active) {
    return outcome(*dispatcher_, actor, dispatcher_->activity().setActive(actor, active));
}

Status World::setEnabled(GraftActor actor, std::string_view component, bool enabled) {
    return withComponent(*dispatcher_, actor, component, [&](TypeIndex type) {
        return dispatcher_->activity().setEnabled(actor, type, enabled);
    });
}

Status World::setPresented(std::string_view layer, bool presented) {
    return dispatcher_->errors().status(dispatcher_->setPresented(layer, presented));
}

Result<Value> World::get(GraftActor actor, std::string_view component,
                         std::string_view path) const {
    const Result<Cell> cell = findCell(dispatcher_->storage(), actor, component);
    return cell ? readPath(cell->schema(), cell->value(), path) : cell.error();
}

Status World::set(GraftActor actor, std::string_view component, std::string_view path,
                  const Value& value) {
    const Result<Cell> cell = findCell(dispatcher_->storage(), actor, component);
    if (!cell) {
        return cell.error();
    }
    const Result<Instance> next =
        edited(*this, cell->column().prototype().sharedType(), cell->value(), path, value);
    if (!next) {
        return next.error();
    }
    return outcome(*dispatcher_, actor,
                   dispatcher_->edits().set(actor, cell->type(), next->data(), path));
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

Status World::send(GraftActor actor, std::string_view message, const Value& payload) {
    const Catalog& catalog = dispatcher_->storage().catalog();
    const Result<TypeIndex> type = catalog.message(message);
    if (!type) {
        return type.error();
    }
    const Result<Instance> value =
        edited(*this, catalog.type(*type).prototype->sharedType(), nullptr, {}, payload);
    if (!value) {
        return value.error();
    }
    return outcome(*dispatcher_, actor,
                   dispatcher_->messages().send(actor, *type, value->data(), 0));
}

std::uint64_t World::hash() const {
    return hashWorld(*dispatcher_);
}

graft::World World::viewOf(std::string_view plugin) const {
    return graft::World(dispatcher_->residents().find(plugin));
}

}  // namespace graft::host
