// The fields extension: values by name.
#include "bridge/datum.hpp"
#include "bridge/entry.hpp"
#include "bridge/world_api.hpp"
#include "persist/by_name.hpp"
#include "schema/abi_struct.hpp"
#include "schema/field_path.hpp"

namespace graft::host {
namespace {

/// Gives the plugin what `read()` does, or null.
template <class Read>
GraftStatus giving(Call call, GraftDatum* datum, Read read) {
    if (datum == nullptr) {
        return call.isNull("datum");
    }
    Result<Value> value = read();
    if (!value) {
        writeStruct(datum, GraftDatum{});
        return call.errors().fail(value.error());
    }
    give(std::move(*value), datum);
    return GRAFT_OK;
}

/// Gives the outcome of `write(Value)`.
template <class Write>
GraftStatus taking(Call call, const GraftDatum* datum, Write write) {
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
    return giving(call, datum, [&] { return holdersOf(call.storage(), view(component)); });
}

GraftStatus readField(Call call, GraftActor actor, GraftText component, GraftText path,
                      GraftDatum* datum) {
    return giving(call, datum, [&] {
        return readComponent(call.storage(), actor, view(component), view(path));
    });
}

GraftStatus writeField(Call call, GraftActor actor, GraftText component, GraftText path,
                       const GraftDatum* datum) {
    return taking(call, datum, [&](const Value& value) {
        return call.errors().check(
            writeComponent(call.world(), actor, view(component), view(path), value));
    });
}

GraftStatus addByName(Call call, GraftActor actor, GraftText component, const GraftDatum* fields) {
    return taking(call, fields, [&](const Value& value) {
        const Result<Payload> made = makeComponent(call.storage(), actor, view(component), value);
        return made ? call.world().edits().add(actor, made->type, made->value.data())
                    : call.errors().fail(made.error());
    });
}

GraftStatus provideByName(Call call, GraftActor draft, GraftText component,
                          const GraftDatum* fields) {
    return taking(call, fields, [&](const Value& value) {
        const Result<Payload> made = makeComponent(call.storage(), draft, view(component), value);
        return made ? call.world().drafts().provide(draft, {made->type, made->value.data()})
                    : call.errors().fail(made.error());
    });
}

GraftStatus readResourceField(Call call, GraftText resource, GraftText path, GraftDatum* datum) {
    return giving(call, datum,
                  [&] { return readResource(call.storage(), view(resource), view(path)); });
}

GraftStatus writeResourceField(Call call, GraftText resource, GraftText path,
                               const GraftDatum* datum) {
    return taking(call, datum, [&](const Value& value) {
        return call.errors().check(writeResource(call.world(), view(resource), view(path), value));
    });
}

GraftStatus readEntry(Call call, const GraftSceneEntry* entry, GraftText path, GraftDatum* datum) {
    if (entry == nullptr) {
        return call.isNull("entry");
    }
    return giving(call, datum, [&]() -> Result<Value> {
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
    return status != GRAFT_OK ? status : giving(call, datum, [&] {
        return readPath(call.storage().catalog().type(type).prototype->type(), content, view(path));
    });
}

}  // namespace

const GraftFieldsApi& fieldsApi() {
    static constexpr GraftFieldsApi api{.structSize = sizeof(GraftFieldsApi),
                                        .componentAt = entry<componentAt, Access::read>,
                                        .holders = entry<holders>,
                                        .read = entry<readField, Access::read>,
                                        .write = entry<writeField>,
                                        .add = entry<addByName>,
                                        .provide = entry<provideByName>,
                                        .readResource = entry<readResourceField, Access::read>,
                                        .writeResource = entry<writeResourceField>,
                                        .readEntry = entry<readEntry>,
                                        .readContent = entry<readContent>};
    return api;
}

}  // namespace graft::host
