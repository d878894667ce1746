// The fields extension: values by name.
#include "abi/call_entry.hpp"
#include "abi/datum.hpp"
#include "abi/field_plans.hpp"
#include "base/small_copy.hpp"
#include "os/this_process.hpp"
#include "types/abi_struct.hpp"
#include "types/field_path.hpp"
#include "types/footprint.hpp"
#include "world/by_name.hpp"

namespace graft::host {
namespace {

/// Several threads may read between frames, so each has one of these.
struct ThreadFields {
    FieldPlans plans;
    /// The items of the datum that the thread has read last lie in one of these two.
    DatumTree tree;
    std::shared_ptr<FieldPlan> planRead;
};

[[gnu::noinline]] std::shared_ptr<void> makeThreadFields() {
    return std::make_shared<ThreadFields>();
}

ThreadFields& fieldsOfThisThread() {
    std::shared_ptr<void>& own = pointerOfThisThread();
    if (!own) [[unlikely]] {
        own = makeThreadFields();
    }
    return *static_cast<ThreadFields*>(own.get());
}

/// Null without a plan, and if the actor is gone or lacks the component.
const void* plannedComponent(const Storage& storage, GraftActor actor, const FieldPlan* plan) {
    const Cell cell = plan != nullptr && storage.actors().find(actor) != nullptr
                          ? storage.find(actor, plan->type())
                          : Cell();
    return cell ? cell.value() : nullptr;
}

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
    const bool asJson = readStruct(datum).kind == GRAFT_DATUM_JSON;
    writeStruct(datum, fieldsOfThisThread().tree.hold(std::move(*value), asJson));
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

/// False if the read needs a Value, as each that fails does.
bool readByPlan(const Storage& storage, GraftActor actor, std::string_view component,
                std::string_view path, GraftDatum* datum) {
    if (datum == nullptr || datum->structSize != sizeof(GraftDatum) ||
        datum->kind == GRAFT_DATUM_JSON) {
        return false;
    }
    ThreadFields& own = fieldsOfThisThread();
    const std::shared_ptr<FieldPlan>& plan = own.plans.find(storage.catalog(), component, path);
    const void* const value = plannedComponent(storage, actor, plan.get());
    if (value == nullptr) {
        return false;
    }
    *datum = plan->read(value);
    if (datum->itemCount != 0 && own.planRead != plan) {
        own.planRead = plan;
    }
    return true;
}

[[gnu::noinline]] GraftStatus readAsValue(Call call, GraftActor actor, GraftText component,
                                          GraftText path, GraftDatum* datum) {
    return fillFrom(call, datum, [&] {
        return readComponent(call.storage(), actor, view(component), view(path));
    });
}

[[gnu::flatten]] GraftStatus readField(Call call, GraftActor actor, GraftText component,
                                       GraftText path, GraftDatum* datum) {
    return readByPlan(call.storage(), actor, view(component), view(path), datum)
               ? GRAFT_OK
               : readAsValue(call, actor, component, path, datum);
}

[[gnu::noinline]] GraftStatus writeAsValue(Call call, WritesByName& byName, GraftActor actor,
                                           GraftText component, GraftText path,
                                           const GraftDatum* datum) {
    return withValueOf(call, datum, [&](const Value& value) {
        return call.errors().check(byName.toComponent(actor, view(component), view(path), value));
    });
}

[[gnu::flatten]] GraftStatus writeField(Call call, WritesByName& byName, GraftActor actor,
                                        GraftText component, GraftText path,
                                        const GraftDatum* datum) {
    const Storage& storage = call.storage();
    const FieldPlan* const plan =
        fieldsOfThisThread().plans.find(storage.catalog(), view(component), view(path)).get();
    if (const void* const present = plannedComponent(storage, actor, plan);
        present != nullptr && plan->plainSize() != 0 && datum != nullptr &&
        datum->structSize >= sizeof(GraftDatum)) {
        alignas(std::max_align_t) std::array<std::byte, FieldPlan::mostBytes> next;
        copyBytes(next.data(), present, plan->plainSize());
        if (plan->write(next.data(), *datum)) {
            // The write's hooks may end the plan.
            return byName.toPlainComponent(actor, plan->type(), next.data(), view(path));
        }
    }
    return writeAsValue(call, byName, actor, component, path, datum);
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
            freeShrinking(cell.schema(), cell.write(), made->value.data());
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
        if (const Value* part =
                followPath(reinterpret_cast<const EntryRef*>(entry)->read(), rest)) {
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
