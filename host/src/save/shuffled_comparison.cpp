#include "save/shuffled_comparison.hpp"

#include "save/value_difference.hpp"
#include "storage/shuffling.hpp"
#include "types/encode.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

class ShuffledComparison {
public:
    ShuffledComparison(const Restoration& first, const Storage& second)
        : worlds_{&first.world().storage(), &second},
          comparer_(second.catalog(), first.manifest()),
          newIds_{{{second.shuffling()->newestTimer(), first.world().get<Timers>().newest()},
                   {second.shuffling()->newestSlot(), worlds_[0]->slots().newest()}}} {}

    std::optional<Difference> run() {
        std::array newcomers{newcomersOf(*worlds_[0]), newcomersOf(*worlds_[1])};
        haveOtherHandles_ = !std::ranges::equal(newcomers[0], newcomers[1], haveSameValues);
        Found found;
        for (const GraftActor actor : worlds_[1]->shuffling()->actors()) {
            found =
                found ? found : compare(describe(*worlds_[0], actor), describe(*worlds_[1], actor));
        }
        for (std::vector<Described>& list : newcomers) {
            list.resize(std::max(newcomers[0].size(), newcomers[1].size()));
            std::ranges::sort(list, std::less<>(), &Described::values);
        }
        for (std::size_t i = 0; !found && i < newcomers[0].size(); ++i) {
            found = compare(newcomers[0][i], newcomers[1][i]);
        }
        return found ? found : compare(describeRest(*worlds_[0]), describeRest(*worlds_[1]));
    }

private:
    using Found = std::optional<Difference>;

    /// An actor, or all that belongs to none.
    struct Described {
        std::string label{};
        /// By the name of a type, or a name in brackets.
        Value values = Value::Object{};
        /// The types whose values refer to a new actor.
        std::set<std::string> withNewcomers{};
    };

    static bool haveSameValues(const Described& one, const Described& other) {
        return one.label == other.label && one.values == other.values;
    }

    bool isNew(GraftActor actor) const {
        return std::ranges::any_of(worlds_, [&](const Storage* world) {
            return world->actors().isAlive(actor) && !worlds_[1]->shuffling()->had(actor);
        });
    }

    /// Gives whether there was any.
    bool hideNewHandles(Value& value) const {
        bool any = false;
        if (const auto* handle = value.as<Value::Handle>()) {
            any = isNew(handle->actor);
            value = any ? Value("a new actor") : value;
        } else if (auto* elements = value.as<Value::List>()) {
            std::ranges::for_each(*elements,
                                  [&](Value& each) { any = hideNewHandles(each) || any; });
        } else if (auto* members = value.as<Value::Object>()) {
            std::ranges::for_each(*members,
                                  [&](auto& each) { any = hideNewHandles(each.value) || any; });
        }
        return any;
    }

    Value valueOf(const Type& type, const void* address, Described& owner) const {
        Result<Value> value = encode(type, address);
        if (value && hideNewHandles(*value)) {
            owner.withNewcomers.insert(type.name);
        }
        return value ? std::move(*value) : Value();
    }

    Described describe(const Storage& world, GraftActor actor) const {
        Described made{world.label(actor)};
        made.values.set("(exists)", world.actors().isAlive(actor));
        if (!world.actors().isAlive(actor)) {
            return made;
        }
        const ActorRecord& record = world.actors()[actor];
        made.values.set("(archetype)", world.catalog().archetype(record.archetype).name);
        made.values.set("(active)", record.active);
        world.forEachComponent(actor, [&](Cell cell) {
            made.values.set(cell.schema().name, valueOf(cell.schema(), cell.value(), made));
        });
        Value::List scripts;
        world.forEachSlot(actor, world.slots().newest(),
                          [&](const Slots::Slot& /*slot*/, Cell cell) {
                              scripts.push_back(valueOf(cell.schema(), cell.value(), made));
                          });
        made.values.set("(scripts)", std::move(scripts));
        return made;
    }

    std::vector<Described> newcomersOf(const Storage& world) const {
        std::vector<Described> all;
        for (const GraftActor actor : world.actors().living()) {
            if (isNew(actor)) {
                all.push_back(describe(world, actor));
            }
        }
        return all;
    }

    Described describeRest(const Storage& world) const {
        Described made;
        for (std::size_t index = 0; index < world.catalog().types().size(); ++index) {
            const auto type = static_cast<TypeIndex>(index);
            const TypeEntry& entry = world.catalog().type(type);
            if (const Cell cell = entry.resource ? world.resource(type) : Cell()) {
                made.values.set(entry.name, valueOf(cell.schema(), cell.value(), made));
            } else if (const Swarm* swarm =
                           entry.is(Role::swarm) ? world.findSwarm(type) : nullptr) {
                Value::List rows;
                for (Row row = 0; row < swarm->rows().size(); ++row) {
                    rows.push_back(
                        valueOf(entry.prototype->type(), swarm->rows().value(row), made));
                }
                std::sort(rows.begin(), rows.end());
                made.values.set(entry.name, std::move(rows));
            }
        }
        return made;
    }

    /// Whether both are ids that have just been given out, and so may have gone either way.
    bool areNewIds(const Value& one, const Value& other) const {
        return std::ranges::any_of(newIds_, [&](const auto& range) {
            const auto isNewId = [&](const Value& value) {
                const auto* const id = value.as<std::int64_t>();
                return id != nullptr && std::cmp_greater(*id, range.first) &&
                       std::cmp_less_equal(*id, range.second);
            };
            return isNewId(one) && isNewId(other);
        });
    }

    /// Gives `other` the ids that `one` has in the same places.
    void alignIds(const Value& one, Value& other) const {
        if (areNewIds(one, other)) {
            other = one;
        } else if (const auto* const list = one.as<Value::List>();
                   list != nullptr && other.as<Value::List>() != nullptr) {
            for (std::size_t i = 0; i < std::min(list->size(), other.as<Value::List>()->size());
                 ++i) {
                alignIds((*list)[i], (*other.as<Value::List>())[i]);
            }
        } else if (auto* const members = other.as<Value::Object>()) {
            for (Value::Member& member : *members) {
                if (const Value* const namesake = one.find(member.name)) {
                    alignIds(*namesake, member.value);
                }
            }
        }
    }

    Found compare(const Described& one, Described other) const {
        alignIds(one.values, other.values);
        for (const Described* side : {&one, &std::as_const(other)}) {
            for (const auto& [name, value] : *side->values.as<Value::Object>()) {
                // A container that is sorted by handle then has another order.
                if (haveOtherHandles_ && side->label.empty() && one.withNewcomers.contains(name)) {
                    continue;
                }
                const Value* const first = one.values.find(name);
                const Value* const second = other.values.find(name);
                if (Found found = comparer_.compare(first != nullptr ? *first : Value(),
                                                    second != nullptr ? *second : Value())) {
                    found->actor = one.label.empty() ? other.label : one.label;
                    name.starts_with('(') ? found->field.insert(0, name) : found->type = name;
                    return found;
                }
            }
        }
        return {};
    }

    std::array<const Storage*, 2> worlds_;
    ValueComparer comparer_;
    /// For timers and for slots: the ids that were given out since the shuffling, in (first,
    /// second].
    std::array<std::pair<std::uint64_t, std::uint64_t>, 2> newIds_;
    bool haveOtherHandles_ = false;
};

}  // namespace

std::optional<Difference> compareShuffled(const Restoration& first, const Storage& second) {
    return ShuffledComparison(first, second).run();
}

}  // namespace graft::host
