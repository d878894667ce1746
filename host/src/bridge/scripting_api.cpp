// What a scripting language is built on: the slots and fields extensions.
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "persist/by_name.hpp"
#include "schema/abi_struct.hpp"
#include "schema/field_path.hpp"

#include <graft/host/json.hpp>

namespace graft::host {
namespace {

GraftStatus addSlot(Call call, GraftActor actor, GraftId ownerId, GraftId scriptId,
                    const void* value, GraftSlot* slot) {
    TypeIndex owner = noType;
    TypeIndex script = noType;
    GraftSlot unwanted = 0;
    GraftStatus status = call.typeFor(value, scriptId, Role::script, script);
    status =
        status == GRAFT_OK && ownerId != 0 ? call.anyType(ownerId, Role::component, owner) : status;
    return status == GRAFT_OK ? call.world().scripts().add(actor, owner, script, value,
                                                           slot != nullptr ? *slot : unwanted)
                              : status;
}

GraftStatus removeSlot(Call call, GraftActor actor, GraftSlot slot) {
    return call.world().scripts().remove(actor, slot);
}

GraftStatus setSlot(Call call, GraftActor actor, GraftSlot slot, GraftId id, const void* value) {
    TypeIndex script = noType;
    const GraftStatus status =
        value != nullptr ? call.usableType(id, Role::script, script) : call.isNull("value");
    return status == GRAFT_OK ? call.world().scripts().set(actor, slot, script, value) : status;
}

GraftStatus nextSlot(Call call, GraftActor actor, GraftSlot previous, GraftSlotInfo* info) {
    if (info == nullptr) {
        return call.isNull("info");
    }
    const Storage& storage = call.storage();
    for (const Slots::Slot* slot = storage.slots().after(actor, previous); slot != nullptr;
         slot = storage.slots().after(actor, slot->id)) {
        const TypeEntry& script = storage.catalog().type(slot->data.type);
        if (!storage.isParked(*slot) && !slot->removed) {
            TypeIndex type = noType;
            const bool visible = call.context().entry->declared.contains(script.id) &&
                                 call.usableType(script.id, type) == GRAFT_OK;
            writeStruct(info, {0, slot->id, script.id,
                               slot->owner != noType ? storage.catalog().type(slot->owner).id : 0,
                               visible ? storage.stash()[slot->data].value() : nullptr});
            return GRAFT_OK;
        }
    }
    return call.errors().fail(storage.actors().find(actor) != nullptr ? GRAFT_ERROR_UNKNOWN_SLOT
                                                                      : GRAFT_ERROR_STALE_HANDLE);
}

void give(const Value& value, GraftDatum* target) {
    thread_local std::string text;  // Several threads may read between frames.
    GraftDatum datum{};
    const auto fill = [&]<class T>(const T& content) {
        if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::int64_t>) {
            datum.kind = std::is_same_v<T, bool> ? GRAFT_DATUM_BOOL : GRAFT_DATUM_INTEGER;
            datum.integer = static_cast<std::int64_t>(content);
        } else if constexpr (std::is_floating_point_v<T>) {
            datum.kind = GRAFT_DATUM_REAL;
            datum.real = content;
        } else if constexpr (std::is_same_v<T, Value::Handle>) {
            datum.kind = GRAFT_DATUM_ACTOR;
            datum.actor = content.actor;
        } else if constexpr (std::is_same_v<T, std::string>) {
            datum.kind = GRAFT_DATUM_TEXT;
            datum.text = abiText(text = content);
        } else if constexpr (!std::is_same_v<T, std::monostate>) {
            datum.kind = GRAFT_DATUM_JSON;
            datum.text = abiText(text = toJson(value));
        }
    };
    std::visit(fill, value.data());
    writeStruct(target, datum);
}

Result<Value> take(const GraftDatum& datum) {
    switch (datum.kind) {
        case GRAFT_DATUM_NULL:
            return Value();
        case GRAFT_DATUM_BOOL:
            return Value(datum.integer != 0);
        case GRAFT_DATUM_INTEGER:
            return Value(datum.integer);
        case GRAFT_DATUM_REAL:
            return Value(datum.real);
        case GRAFT_DATUM_TEXT:
            return Value(std::string(view(datum.text)));
        case GRAFT_DATUM_ACTOR:
            return Value(Value::Handle{datum.actor});
        case GRAFT_DATUM_JSON:
            return parseJson(view(datum.text));
        default:
            return failure(GRAFT_ERROR_INVALID_ARGUMENT, "there is no kind of datum ", datum.kind);
    }
}

GraftStatus componentAt(Call call, GraftActor actor, std::uint32_t index, GraftText* name) {
    if (name == nullptr) {
        return call.isNull("name");
    }
    const Result<std::vector<std::string_view>> names = componentsOf(call.storage(), actor);
    if (!names) {
        return call.errors().fail(names.error());
    }
    if (index >= names->size()) {
        return call.errors().fail(GRAFT_ERROR_ABSENT, "the actor has only ", names->size(),
                                  " components");
    }
    *name = abiText((*names)[index]);
    return GRAFT_OK;
}

GraftStatus readField(Call call, GraftActor actor, GraftText component, GraftText path,
                      GraftDatum* datum) {
    if (datum == nullptr) {
        return call.isNull("datum");
    }
    const Result<Value> value = readComponent(call.storage(), actor, view(component), view(path));
    give(value ? *value : Value(), datum);
    return value ? GRAFT_OK : call.errors().fail(value.error());
}

GraftStatus writeField(Call call, GraftActor actor, GraftText component, GraftText path,
                       const GraftDatum* datum) {
    if (datum == nullptr) {
        return call.isNull("datum");
    }
    const Result<Value> value = take(readStruct(datum));
    return call.errors().check(
        value ? writeComponent(call.world(), actor, view(component), view(path), *value)
              : value.error());
}

GraftStatus readEntry(Call call, const GraftSceneEntry* entry, GraftText path, GraftDatum* datum) {
    if (entry == nullptr || datum == nullptr) {
        return call.isNull(entry == nullptr ? "entry" : "datum");
    }
    std::string_view rest = view(path);
    const Value* part = followPath(*reinterpret_cast<const Value*>(entry), rest);
    give(part != nullptr ? *part : Value(), datum);
    return part != nullptr ? GRAFT_OK
                           : call.errors().fail(GRAFT_ERROR_UNKNOWN_FIELD,
                                                "the scene's entry has nothing at ", view(path));
}

}  // namespace

const GraftSlotsApi& slotsApi() {
    static constexpr GraftSlotsApi api{.structSize = sizeof(GraftSlotsApi),
                                       .add = entry<addSlot>,
                                       .remove = entry<removeSlot>,
                                       .set = entry<setSlot>,
                                       .next = entry<nextSlot, Access::read>};
    return api;
}

const GraftFieldsApi& fieldsApi() {
    static constexpr GraftFieldsApi api{.structSize = sizeof(GraftFieldsApi),
                                        .componentAt = entry<componentAt, Access::read>,
                                        .read = entry<readField, Access::read>,
                                        .write = entry<writeField>,
                                        .readEntry = entry<readEntry>};
    return api;
}

}  // namespace graft::host
