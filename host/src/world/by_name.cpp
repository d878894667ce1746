#include "world/by_name.hpp"

#include "base/scope_exit.hpp"
#include "types/field_path.hpp"
#include "types/footprint.hpp"

#include <graft/host/world.hpp>

namespace graft::host {
namespace {

Error gone(GraftActor actor) {
    return failure(GRAFT_ERROR_STALE_HANDLE, formatHandle(actor), " does not exist any more");
}

/// The slot that a name such as "@3" stands for, or zero.
GraftSlot slotNamed(std::string_view name) {
    return name.starts_with('@') ? parseDecimal<GraftSlot>(name.substr(1)).value_or(0) : 0;
}

Result<Cell> findSlot(const Storage& storage, GraftActor actor, GraftSlot id) {
    const Slots::Slot* slot = storage.slots().find(actor, id);
    if (slot == nullptr || slot->removed || storage.isParked(*slot)) {
        return failure(GRAFT_ERROR_UNKNOWN_SLOT, storage.label(actor), ": the actor has no slot @",
                       id);
    }
    return storage.valueStore()[slot->data];
}

Result<Cell> findResource(const Storage& storage, std::string_view resource) {
    const Result<TypeIndex> type = storage.catalog().usable(Role::resource, resource);
    if (const Cell cell = type ? storage.resource(*type) : Cell()) {
        return cell;
    }
    return type ? failure(GRAFT_ERROR_ABSENT, "the World has no ", resource, " yet") : type.error();
}

/// A copy of `source`, or the default, with `value` written at `path`.
Result<Instance> edited(const Storage& storage, TypeIndex type, const void* source,
                        std::string_view path, const Value& value) {
    const TypePtr& schema = storage.catalog().type(type).prototype->sharedType();
    Result<Instance> instance = Instance::make(schema, source);
    if (!instance) {
        return instance;
    }
    Decoder decoder(
        {.findActor = [&](std::string_view reference) { return findActor(storage, reference); },
         .emptyIsEither = true});
    if (const Status status = writePath(*schema, instance->data(), path, value, decoder); !status) {
        return status.error();
    }
    return instance;
}

}  // namespace

Result<Value> readCell(const Result<Cell>& cell, std::string_view path) {
    return cell ? readPath(cell->schema(), cell->value(), path) : cell.error();
}

Result<Cell> findComponent(const Storage& storage, GraftActor actor, std::string_view component) {
    if (const GraftSlot slot = slotNamed(component); slot != 0) {
        return findSlot(storage, actor, slot);
    }
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, component);
    if (!type || storage.actors().find(actor) == nullptr) {
        return !type ? type.error() : gone(actor);
    }
    if (const Cell cell = storage.find(actor, *type)) {
        return cell;
    }
    return failure(GRAFT_ERROR_ABSENT, storage.label(actor), ": the actor has no ", component);
}

template <class Store>
Status WritesByName::write(const Result<Cell>& cell, std::string_view path, const Value& value,
                           Store store) {
    if (!cell) {
        return cell.error();
    }
    Storage& storage = *storage_;
    const FieldPlace number = findNumber(cell->schema(), path);
    if (const std::optional<ValueKey> copy =
            number.type != nullptr
                ? storage.valueStore().put(storage.catalog(), cell->type(), cell->value())
                : std::nullopt) {
        const ScopeExit drop([&] { storage.valueStore().drop(*copy); });
        void* const next = storage.valueStore()[*copy].write();
        if (number.store(next, value)) {
            Status status = store(*cell, next);
            latestGrowth_ = 0;
            return status;
        }
    }
    const Result<Instance> next = edited(storage, cell->type(), cell->value(), path, value);
    if (!next) {
        return next.error();
    }
    const auto growth = static_cast<std::int64_t>(ownedBytes(cell->schema(), next->data()) -
                                                  ownedBytes(cell->schema(), cell->value()));
    get<Writes>().setByName(next->data());
    const ScopeExit end([&] { get<Writes>().setByName(nullptr); });
    Status status = store(*cell, next->data());
    latestGrowth_ = growth;
    return status;
}

Result<GraftActor> findActor(const Storage& storage, std::string_view reference) {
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

Result<std::vector<std::string_view>> componentsOf(const Storage& storage, GraftActor actor) {
    if (storage.actors().find(actor) == nullptr) {
        return gone(actor);
    }
    std::vector<std::string_view> names;
    storage.forEachComponent(
        actor, [&](Cell cell) { names.push_back(storage.catalog().type(cell.type()).name); });
    return names;
}

Result<std::vector<SlotInfo>> slotsOf(const Storage& storage, GraftActor actor) {
    if (storage.actors().find(actor) == nullptr) {
        return gone(actor);
    }
    std::vector<SlotInfo> slots;
    storage.forEachSlot(actor, storage.slots().newest(), [&](const Slots::Slot& slot, Cell cell) {
        if (!slot.removed) {
            slots.push_back({concat("@", slot.id), cell.schema().name,
                             slot.owner != noType ? storage.catalog().type(slot.owner).name : ""});
        }
    });
    return slots;
}

Result<Value> holdersOf(const Storage& storage, std::string_view component) {
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, component);
    if (!type) {
        return type.error();
    }
    Value::List actors;
    storage.forEachTable([&](const Table& table) {
        if (Column* column = table.columns().find(*type)) {
            column->forEachRow([&](Row row) {
                if (storage.isLive(table.actorAt(row)) && !column->state(row).switchedOff) {
                    actors.emplace_back(Value::Handle{table.actorAt(row)});
                }
            });
        }
    });
    std::sort(actors.begin(), actors.end());
    return Value(std::move(actors));
}

Status outcomeFor(const Storage& storage, const Errors& errors, GraftActor actor,
                  GraftStatus code) {
    const Status status = errors.status(code);
    const std::string subject = status ? "" : storage.label(actor) + ": ";
    return status || status.error().message.starts_with(subject) ? status
                                                                 : within(status.error(), subject);
}

Result<Value> readComponent(const Storage& storage, GraftActor actor, std::string_view component,
                            std::string_view path) {
    return readCell(findComponent(storage, actor, component), path);
}

Result<Value> readResource(const Storage& storage, std::string_view resource,
                           std::string_view path) {
    return readCell(findResource(storage, resource), path);
}

Status WritesByName::toComponent(GraftActor actor, std::string_view component,
                                 std::string_view path, const Value& value) {
    return write(
        findComponent(*storage_, actor, component), path, value, [&](Cell cell, const void* next) {
            const GraftSlot slot = slotNamed(component);
            get<Pools>().noteWrittenByName(actor, ownedBytes(cell.schema(), next));
            return outcomeFor(*storage_, *errors_, actor,
                              slot != 0 ? get<Scripts>().set(actor, slot, cell.type(), next)
                                        : get<Edits>().set(actor, cell.type(), next, path));
        });
}

GraftStatus WritesByName::toPlainComponent(GraftActor actor, TypeIndex type, const void* next,
                                           std::string_view path) {
    const GraftStatus status = get<Edits>().set(actor, type, next, path);
    latestGrowth_ = 0;
    return status == GRAFT_OK ? status
                              : errors_->check(outcomeFor(*storage_, *errors_, actor, status));
}

Status WritesByName::toResource(std::string_view resource, std::string_view path,
                                const Value& value) {
    return write(findResource(*storage_, resource), path, value, [](Cell cell, const void* next) {
        freeShrinking(cell.schema(), cell.write(), next);
        return assignValue(cell.schema(), cell.write(), next) ? Status()
                                                              : valueOperationFailed(cell.schema());
    });
}

Result<Payload> makeComponent(const Storage& storage, GraftActor actor, std::string_view component,
                              const Value& fields) {
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, component);
    if (!type || storage.actors().find(actor) == nullptr) {
        return !type ? type.error() : gone(actor);
    }
    const Cell present = storage.find(actor, *type);
    const Result<Instance> fresh =
        storage.catalog().prototypeIn(storage.actors()[actor].archetype, *type).instance();
    Result<Instance> value =
        fresh ? edited(storage, *type, present ? present.value() : fresh->data(), {}, fields)
              : fresh.error();
    return value ? Result<Payload>({*type, std::move(*value)}) : value.error();
}

void WritesByName::noteKept(const Payload& kept, std::size_t bytesBeside) {
    const Type& type = entryOf(kept.type).prototype->type();
    latestGrowth_ =
        static_cast<std::int64_t>(bytesBeside + type.size + ownedBytes(type, kept.value.data()));
}

Result<Payload> makePayload(const Storage& storage, std::string_view message, const Value& fields) {
    const Result<TypeIndex> type = storage.catalog().usable(Role::message, message);
    if (!type) {
        return type.error();
    }
    Result<Instance> value = edited(storage, *type, nullptr, {}, fields);
    return value ? Result<Payload>({*type, std::move(*value)}) : value.error();
}

}  // namespace graft::host
