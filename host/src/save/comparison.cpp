#include "save/comparison.hpp"

#include "save/save_writer.hpp"
#include "save/shuffled_comparison.hpp"
#include "save/value_difference.hpp"
#include "types/encode.hpp"
#include "world/world_state.hpp"

#include <cstring>

namespace graft::host {
namespace {

using Found = std::optional<Difference>;

Value neutralOf(const Type& type, const void* address) {
    Result<Value> value = address != nullptr ? encode(type, address) : Value();
    return value ? std::move(*value) : Value();
}

class Comparison {
public:
    Comparison(const Storage& first, const Restoration& basis, const Storage& second)
        : first_(&first),
          second_(&second),
          basis_(&basis.world().storage()),
          layouts_(second.catalog(), basis.manifest()),
          firstWriter_(first, SaveWriter::Purpose::comparison),
          secondWriter_(second, SaveWriter::Purpose::comparison) {}

    Found run(const StateKinds& firstKinds, const StateKinds& secondKinds) {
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
        return found ? found
                     : inTheRest(firstWriter_.writeState(firstKinds),
                                 secondWriter_.writeState(secondKinds));
    }

private:
    static GraftActor livingAt(const Storage& storage, std::uint32_t index) {
        const ActorRecords& actors = storage.actors();
        const GraftActor actor = index < actors.indexLimit() ? actors.handleAt(index) : 0;
        return actors.isAlive(actor) ? actor : 0;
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
                             {"startsNextFrame", record.startsNextFrame},
                             {"levelOfDetail", unsigned{record.levelOfDetail}}};
    }

    bool looksAlike(GraftActor actor) const {
        const ActorRecord& one = first_->actors()[actor];
        const ActorRecord& other = second_->actors()[actor];
        return one.archetype == other.archetype && one.active == other.active &&
               one.stage == other.stage && one.startsNextFrame == other.startsNextFrame &&
               one.levelOfDetail == other.levelOfDetail &&
               first_->layers()[one.layer].name == second_->layers()[other.layer].name &&
               (!(one.named || other.named) ||
                first_->names().of(actor) == second_->names().of(actor));
    }

    Found inActorAt(std::uint32_t index) {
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

    Found inComponent(GraftActor actor, TypeIndex type) {
        const Cell one = first_->find(actor, type);
        const Cell other = second_->find(actor, type);
        if (!one && isNewTo(*first_, actor, type)) {
            return {};
        }
        Found found = inCells(type, one, other);
        if (!found && one && other && one.state().switchedOff != other.state().switchedOff) {
            found = {.type = second_->catalog().type(type).name,
                     .field = "(enabled)",
                     .first = !one.state().switchedOff,
                     .second = !other.state().switchedOff};
        }
        return found || !one || !other ? found : inDetails(one, other);
    }

    /// In what a save has of a component beside its value.
    Found inDetails(Cell one, Cell other) {
        Found found = layouts_.compare(firstWriter_.detailsOf(one, runningState),
                                       secondWriter_.detailsOf(other, runningState));
        if (found) {
            found->type = second_->catalog().type(other.type()).name;
            found->field = concat("(", found->field, ")");
        }
        return found;
    }

    /// Either may be null.
    Found inValues(TypeIndex type, const void* one, const void* other) const {
        const Type& layout = second_->catalog().type(type).prototype->type();
        if (layout.plain && one != nullptr && other != nullptr &&
            std::memcmp(one, other, layout.size) == 0) {
            return {};
        }
        return layouts_.compare(type, neutralOf(layout, one), neutralOf(layout, other));
    }

    Found inCells(TypeIndex type, Cell one, Cell other) const {
        return inValues(type, one ? one.value() : nullptr, other ? other.value() : nullptr);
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
        for (Row row = 0; row < std::max(sizeOf(swarms[0]), sizeOf(swarms[1])); ++row) {
            const auto addressIn = [&](const Swarm* swarm) {
                return row < sizeOf(swarm) ? swarm->rows().value(row) : nullptr;
            };
            if (Found found = inValues(type, addressIn(swarms[0]), addressIn(swarms[1]))) {
                found->field = concat("[", row, "]", found->field.empty() ? "" : ".", found->field);
                return found;
            }
        }
        return {};
    }

    /// In what a save has of the World, except what has been compared already.
    Found inTheRest(const Value& first, const Value& second) const {
        Found found = layouts_.compare(first, second);
        if (const std::optional<GraftActor> actor =
                found ? parseHandle(found->actor) : std::nullopt) {
            found->actor = second_->label(*actor);
        }
        return found;
    }

    const Storage* first_;
    const Storage* second_;
    const Storage* basis_;
    ValueComparer layouts_;
    SaveWriter firstWriter_;
    SaveWriter secondWriter_;
};

}  // namespace

bool isNewTo(const Storage& restored, GraftActor actor, TypeIndex type) {
    const ActorRecord& record = restored.actors()[actor];
    Column* const declared = restored.table(record.archetype).columns().find(type);
    return declared != nullptr && !declared->state(record.row).removed;
}

std::optional<Difference> compareWorlds(const Restoration& first, const Restoration& basis,
                                        const Storage& second, const StateKinds& secondKinds) {
    if (second.shuffling() != nullptr) {
        return compareShuffled(first, second);
    }
    return Comparison(first.world().storage(), basis, second)
        .run(first.world().kinds(), secondKinds);
}

}  // namespace graft::host
