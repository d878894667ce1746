#include "persist/comparison.hpp"

#include "persist/saved_state.hpp"
#include "persist/value_difference.hpp"
#include "schema/encode.hpp"

#include <cstring>

namespace graft::host {
namespace {

using Found = std::optional<Difference>;

Value neutralOf(Cell cell) {
    Result<Value> value = cell ? encode(cell.schema(), cell.value()) : Value();
    return value ? std::move(*value) : Value();
}

class Comparison {
public:
    Comparison(const Restoration& first, const Restoration& basis, Dispatcher& second)
        : firstWorld_(&first.world()),
          secondWorld_(&second),
          first_(&first.world().storage()),
          second_(&second.storage()),
          basis_(&basis.world().storage()),
          layouts_(second.storage().catalog(), basis.manifest()) {}

    Found run() const {
        Found found;
        const std::size_t count =
            std::max(first_->actors().indexLimit(), second_->actors().indexLimit());
        for (std::uint32_t index = 0; !found && index < count; ++index) {
            found = inActorAt(index);
        }
        for (std::size_t type = 0; !found && type < second_->catalog().types().size(); ++type) {
            found = inResource(static_cast<TypeIndex>(type));
            found = found ? found : inSwarm(static_cast<TypeIndex>(type));
        }
        return found ? found : inTheRest();
    }

private:
    static GraftActor livingAt(const Storage& storage, std::uint32_t index) {
        const std::span<const ActorRecord> records = storage.actors().all();
        const GraftActor actor =
            index < records.size() ? handleOf(index, records[index].generation) : 0;
        return storage.actors().isAlive(actor) ? actor : 0;
    }

    static Value summaryOf(const Storage& storage, GraftActor actor) {
        if (actor == 0) {
            return {};
        }
        const ActorRecord& record = storage.actors()[actor];
        return Value::Object{{"handle", Value::Handle{actor}},
                             {"name", std::string(storage.names().of(actor))},
                             {"archetype", storage.catalog().archetype(record.archetype).name},
                             {"layer", storage.layers()[record.layer].name},
                             {"active", record.active},
                             {"started", record.stage == Stage::started},
                             {"levelOfDetail", unsigned{record.levelOfDetail}}};
    }

    bool looksAlike(GraftActor actor) const {
        const ActorRecord& one = first_->actors()[actor];
        const ActorRecord& other = second_->actors()[actor];
        return one.archetype == other.archetype && one.active == other.active &&
               one.stage == other.stage && one.levelOfDetail == other.levelOfDetail &&
               first_->layers()[one.layer].name == second_->layers()[other.layer].name &&
               (!(one.named || other.named) ||
                first_->names().of(actor) == second_->names().of(actor));
    }

    Found inActorAt(std::uint32_t index) const {
        const GraftActor one = livingAt(*first_, index);
        const GraftActor other = livingAt(*second_, index);
        Found found;
        if (one != other || (one != 0 && !looksAlike(one))) {
            found = layouts_.compare(summaryOf(*first_, one), summaryOf(*second_, other));
        }
        for (const Storage* storage : {first_, second_}) {
            if (!found && one != 0) {
                storage->forEachComponent(one, [&](Cell cell) {
                    const bool seen = storage == second_ && first_->find(one, cell.type());
                    found = found || seen ? found : inComponent(one, cell.type());
                });
            }
        }
        if (found) {
            found->actor = one != 0 ? first_->label(one) : second_->label(other);
        }
        return found;
    }

    Found inComponent(GraftActor actor, TypeIndex type) const {
        const Cell one = first_->find(actor, type);
        const Cell other = second_->find(actor, type);
        const ActorRecord& record = first_->actors()[actor];
        if (Column* owed = first_->table(record.archetype).columns().find(type);
            !one && owed != nullptr && !owed->state(record.row).removed) {
            return {};
        }
        Found found = inCells(type, one, other);
        if (!found && one.state().switchedOff != other.state().switchedOff) {
            found = {.type = second_->catalog().type(type).name,
                     .field = "(enabled)",
                     .first = !one.state().switchedOff,
                     .second = !other.state().switchedOff};
        }
        return found;
    }

    Found inCells(TypeIndex type, Cell one, Cell other) const {
        if (one && other && one.schema().plain &&
            std::memcmp(one.value(), other.value(), one.schema().size) == 0) {
            return {};
        }
        return layouts_.compare(type, neutralOf(one), neutralOf(other));
    }

    Found inResource(TypeIndex type) const {
        return second_->catalog().type(type).resource && basis_->resource(type)
                   ? inCells(type, first_->resource(type), second_->resource(type))
                   : Found();
    }

    Found inSwarm(TypeIndex type) const {
        const std::array swarms{first_->findSwarm(type), second_->findSwarm(type)};
        const auto sizeOf = [](const Swarm* swarm) {
            return swarm != nullptr ? swarm->rows().size() : 0;
        };
        if (!second_->catalog().type(type).is(Role::swarm)) {
            return {};
        }
        const Type& layout = second_->catalog().type(type).prototype->type();
        for (Row row = 0; row < std::max(sizeOf(swarms[0]), sizeOf(swarms[1])); ++row) {
            const auto addressIn = [&](const Swarm* swarm) {
                return row < sizeOf(swarm) ? swarm->rows().value(row) : nullptr;
            };
            const std::array values{addressIn(swarms[0]), addressIn(swarms[1])};
            if (layout.plain && values[0] != nullptr && values[1] != nullptr &&
                std::memcmp(values[0], values[1], layout.size) == 0) {
                continue;
            }
            const auto neutral = [&](const void* value) {
                const Result<Value> encoded = value != nullptr ? encode(layout, value) : Value();
                return encoded ? *encoded : Value();
            };
            if (Found found = layouts_.compare(type, neutral(values[0]), neutral(values[1]))) {
                found->field = concat("[", row, "]", found->field.empty() ? "" : ".", found->field);
                return found;
            }
        }
        return {};
    }

    /// What a save has of it, but for what has been compared already.
    static Value restOf(Dispatcher& world) {
        SaveWriter writer(world, SaveWriter::Form::text);
        Value state;
        writeComparable(writer, state);
        writeQueues(writer, state);
        state.erase("catchUp");
        // When an empty layer is freed makes no difference to the game.
        state.set("layers", listWith(world.storage().layers().withheld(), [](const auto& name) {
                      return Value::Object{{"name", name}, {"presented", false}};
                  }));
        return state;
    }

    Found inTheRest() const {
        Found found = layouts_.compare(restOf(*firstWorld_), restOf(*secondWorld_));
        if (const std::optional<GraftActor> actor =
                found ? parseHandle(found->actor) : std::nullopt) {
            found->actor = second_->label(*actor);
        }
        return found;
    }

    Dispatcher* firstWorld_;
    Dispatcher* secondWorld_;
    const Storage* first_;
    const Storage* second_;
    const Storage* basis_;
    ValueComparer layouts_;
};

}  // namespace

std::optional<Difference> compareWorlds(const Restoration& first, const Restoration& basis,
                                        Dispatcher& second) {
    return Comparison(first, basis, second).run();
}

}  // namespace graft::host
