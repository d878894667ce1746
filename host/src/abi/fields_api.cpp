// The fields extension: values by name.
#include "abi/call_entry.hpp"
#include "abi/datum.hpp"
#include "types/abi_struct.hpp"
#include "types/field_path.hpp"
#include "types/footprint.hpp"
#include "world/by_name.hpp"

namespace graft::host {
namespace {

/// Fills the plugin's datum with the result of `read()`, or with null.
template <class Read>
GraftStatus fillFrom(Call call, GraftDatum* datum, Read read) {
    if (datum == nullptr) {
        return call.isNull("datum");
    }
    Result<Value> value = read();
    if (!value) {
        writeStruct(datum, GraftDatum{});
        return call.errors().fail(value.error());
    }
    fillDatum(std::move(*value), datum);
    return GRAFT_OK;
}

/// Gives the outcome of `write(Value)`.
template <class Write>
GraftStatus withValueOf(Call call, const GraftDatum* datum, Write write) {
    const Result<Value> value = valueOf(datum);
    return value ? write(*value) : call.errors().fail(value.error());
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

GraftStatus holders(Call call, GraftText component, GraftDatum* datum) {
    return fillFrom(call, datum, [&] { return holdersOf(call.storage(), view(component)); });
}

GraftStatus readField(Call call, GraftActor actor, GraftText component, GraftText path,
                      GraftDatum* datum) {
    return fillFrom(call, datum, [&] {
        return readComponent(call.storage(), actor, view(component), view(path));
    });
}

GraftStatus writeField(Call call, WritesByName& byName, GraftActor actor, GraftText component,
                       GraftText path, const GraftDatum* datum) {
    return withValueOf(call, datum, [&](const Value& value) {
        return call.errors().check(byName.toComponent(actor, view(component), view(path), value));
    });
}

GraftStatus addByName(Call call, Pools& pools, Edits& edits, WritesByName& byName, GraftActor actor,
                      GraftText component, const GraftDatum* fields) {
    return withValueOf(call, fields, [&](const Value& value) {
        const Result<Payload> made = makeComponent(call.storage(), actor, view(component), value);
        if (!made) {
            return call.errors().fail(made.error());
        }
        const Type& type = call.storage().catalog().type(made->type).prototype->type();
        pools.noteWrittenByName(actor, ownedBytes(type, made->value.data()));
        const GraftStatus status = edits.add(actor, made->type, made->value.data());
        byName.noteKept(*made, 2 * sizeof(Edits::Edit));
        return status;
    });
}

GraftStatus provideByName(Call call, Pools& pools, Drafts& drafts, GraftActor draft,
                          GraftText component, const GraftDatum* fields) {
    return withValueOf(call, fields, [&](const Value& value) {
        const Result<Payload> made = makeComponent(call.storage(), draft, view(component), value);
        if (!made) {
            return call.errors().fail(made.error());
        }
        if (const Cell cell = call.storage().find(draft, made->type);
            cell && call.storage().actors()[draft].stage == Stage::drafted) {
            freeShrinking(cell.schema(), cell.value(), made->value.data());
            pools.noteWrittenByName(draft, ownedBytes(cell.schema(), made->value.data()));
        }
        return drafts.provide(draft, {made->type, made->value.data()});
    });
}

GraftStatus readResourceField(Call call, GraftText resource, GraftText path, GraftDatum* datum) {
    return fillFrom(call, datum,
                    [&] { return readResource(call.storage(), view(resource), view(path)); });
}

GraftStatus writeResourceField(Call call, WritesByName& byName, GraftText resource, GraftText path,
                               const GraftDatum* datum) {
    return withValueOf(call, datum, [&](const Value& value) {
        return call.errors().check(byName.toResource(view(resource), view(path), value));
    });
}

GraftStatus readEntry(Call call, const GraftSceneEntry* entry, GraftText path, GraftDatum* datum) {
    if (entry == nullptr) {
        return call.isNull("entry");
    }
    return fillFrom(call, datum, [&]() -> Result<Value> {
        std::string_view rest = view(path);
        if (const Value* part = followPath(*reinterpret_cast<const Value*>(entry), rest)) {
            return *part;
        }
        return failure(GRAFT_ERROR_UNKNOWN_FIELD, "the scene's entry has nothing at ", view(path));
    });
}

GraftStatus readContent(Call call, GraftId id, const GraftContent* content, GraftText path,
                        GraftDatum* datum) {
    TypeIndex type = noType;
    const GraftStatus status =
        content != nullptr ? call.anyType(id, Role::message, type) : call.isNull("content");
    return status != GRAFT_OK ? status : fillFrom(call, datum, [&] {
        return readPath(call.storage().catalog().type(type).prototype->type(), content, view(path));
    });
}

}  // namespace

constexpr CallTable<GraftFieldsApi> fieldsTable({
    {"fields.componentAt",
     entry<&GraftFieldsApi::componentAt, componentAt, Access::read, Recorded::no>},
    {"fields.holders", entry<&GraftFieldsApi::holders, holders, Access::gameThread, Recorded::no>},
    {"fields.read", entry<&GraftFieldsApi::read, readField, Access::read, Recorded::no>},
    {"fields.write", entry<&GraftFieldsApi::write, writeField, Access::gameThread, Recorded::yes>},
    {"fields.add", entry<&GraftFieldsApi::add, addByName, Access::gameThread, Recorded::yes>},
    {"fields.provide",
     entry<&GraftFieldsApi::provide, provideByName, Access::gameThread, Recorded::yes>},
    {"fields.readResource",
     entry<&GraftFieldsApi::readResource, readResourceField, Access::read, Recorded::no>},
    {"fields.writeResource",
     entry<&GraftFieldsApi::writeResource, writeResourceField, Access::gameThread, Recorded::yes>},
    {"fields.readEntry",
     entry<&GraftFieldsApi::readEntry, readEntry, Access::gameThread, Recorded::no>},
    {"fields.readContent",
     entry<&GraftFieldsApi::readContent, readContent, Access::gameThread, Recorded::no>},
});

}  // namespace graft::host
