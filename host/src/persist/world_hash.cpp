#include "persist/world_hash.hpp"

#include "persist/digest.hpp"
#include "persist/saved_entries.hpp"
#include "schema/encode.hpp"

#include <algorithm>
#include <set>

namespace graft::host {
namespace {

/// Types count by name, and in the order of their names: their indices depend on what was loaded
/// when.
class WorldDigest {
public:
    explicit WorldDigest(Dispatcher& world) : world_(&world), storage_(&world.storage()) {}

    std::uint64_t compute() {
        addClock();
        addLayers();
        const std::vector<GraftActor> actors = storage_->actors().handles();
        addAll(actors, [&](GraftActor actor) { addActor(actor); });
        addNamesakes();
        addScenes();
        addSlots();
        addPools();
        addTypes();
        addPrefabs();
        addMessages();
        addContacts();
        addOtherQueues();
        addBacklog();
        addDeferred();
        return digest_.result();
    }

private:
    template <class Range, class Add>
    void addAll(const Range& range, Add add) {
        digest_.number(range.size());
        std::for_each(range.begin(), range.end(), add);
    }

    const std::string& nameOf(TypeIndex type) const { return storage_->catalog().type(type).name; }

    void addValue(const Type& type, const void* value, const ParkedValues* parked) {
        const Result<Value> content = encode(type, value);
        digest_.value(content ? *content : Value());
        Value::List pairs;
        for (const ParkedValue& each :
             parked != nullptr ? *parked : std::span<const ParkedValue>()) {
            pairs.emplace_back(Value::List{each.origin->name, each.value});
        }
        std::sort(pairs.begin(), pairs.end());
        digest_.value(pairs);
    }

    void addCell(Cell cell) {
        const ComponentState state = cell.state();
        const Pacing* pacing = cell.column().page(tileOf(cell.row())).pacing.get();
        digest_.text(nameOf(cell.type()));
        digest_.flags({state.switchedOff, state.awake, state.announced, state.started, state.active,
                       state.enabled});
        digest_.value(pacing != nullptr ? pacing->owed(placeOf(cell.row())) : 0.0);
        addValue(cell.schema(), cell.value(), cell.column().parkedFields().of(cell.row()));
    }

    void addStashed(const std::optional<Stashed>& value) {
        digest_.flags({value.has_value()});
        if (value) {
            addCell(storage_->stash()[*value]);
        }
    }

    /// Not the counts of dropped time and postponed messages, which nothing follows from.
    void addClock() {
        const GraftClockState clock = world_->clockState();
        digest_.numbers({clock.frame, world_->clock().now(), world_->clock().accumulated(),
                         world_->clock().state().paused, clock.maxFixedSteps, clock.startPolicy,
                         world_->random().state()});
        digest_.value(Value::List{clock.timeScale, clock.fixedStep});
    }

    void addLayers() {
        addAll(storage_->layers().withheld(), [&](const std::string& name) { digest_.text(name); });
    }

    void addActor(GraftActor actor) {
        const ActorRecord& record = storage_->actors()[actor];
        digest_.numbers({actor, record.levelOfDetail, static_cast<std::uint64_t>(record.stage)});
        digest_.text(storage_->names().of(actor));
        digest_.text(storage_->catalog().archetype(record.archetype).name);
        digest_.text(storage_->layers()[record.layer].name);
        addPrefabName(world_->prefabs().of(actor));
        digest_.flags({record.active, record.dying, record.startsNextFrame,
                       world_->pools().of(actor) != nullptr});

        std::vector<Cell> cells;
        storage_->forEachStored(actor, [&](Cell cell) { cells.push_back(cell); });
        std::sort(cells.begin(), cells.end(), [&](Cell left, Cell right) {
            return nameOf(left.type()) < nameOf(right.type());
        });
        addAll(cells, [&](Cell cell) { addCell(cell); });

        // Hooks go in the order of attaching. One alone may be declared by the next build.
        cells.clear();
        storage_->forEachAttached(actor, [&](Cell cell) { cells.push_back(cell); });
        cells.resize(cells.size() > 1 ? cells.size() : 0);
        addAll(cells, [&](Cell cell) { digest_.text(nameOf(cell.type())); });
    }

    void addActors(std::span<const GraftActor> actors) {
        addAll(actors, [&](GraftActor actor) { digest_.number(actor); });
    }

    /// The order in which `find` gives those that share a name.
    void addNamesakes() {
        addAll(storage_->names().juniors(), [&](const auto& entry) {
            digest_.numbers({entry.first, entry.second});
        });
    }

    /// The actors that unloading each would destroy. Not its source, which is a path.
    void addScenes() {
        addAll(world_->scenes().all(), [&](const auto& entry) {
            std::vector<GraftActor> actors = entry.second.actors;
            actors.push_back(entry.second.player);
            std::erase_if(actors,
                          [&](GraftActor actor) { return !storage_->actors().isAlive(actor); });
            std::ranges::sort(actors);
            addActors(actors);
        });
    }

    void addSlots() {
        addAll(storage_->slots().all(), [&](const auto& entry) {
            const Slots::Slot& slot = entry.second;
            digest_.numbers({slot.actor, slot.id});
            digest_.flags({slot.removed});
            digest_.text(slot.owner != noType ? nameOf(slot.owner) : "");
            addStashed(slot.data);
        });
    }

    void addPools() {
        addAll(world_->pools().all(), [&](const auto& entry) {
            const Pools::Pool& pool = entry.second;
            digest_.text(entry.first);
            digest_.text(storage_->catalog().archetype(pool.archetype).name);
            digest_.numbers({pool.size, pool.idle.size()});
            digest_.flags({pool.grows});
            addPrefabName(pool.prefab);
            addAll(pool.values, [&](Stashed value) { addStashed(value); });
        });
    }

    void addPrefabs() {
        addAll(world_->prefabs().all(), [&](const auto& entry) {
            digest_.text(entry.first);
            digest_.text(storage_->catalog().archetype(entry.second.archetype).name);
            addAll(entry.second.parts, [&](const Prefabs::Part& part) {
                addStashed(part.value);
                digest_.flags({part.given.all});
                digest_.number(part.given.fields.size());
            });
        });
        if (const Value parked = writeParkedEntries(world_->prefabs()); !parked.isNull()) {
            digest_.value(parked);
        }
    }

    void addPrefabName(const Prefabs::Prefab* prefab) {
        digest_.text(prefab != nullptr ? prefab->name : "");
    }

    /// What a World has one of for each type: a resource, a swarm, a list of subscribers.
    void addTypes() {
        std::map<std::string_view, TypeIndex> types;
        for (std::size_t type = 0; type < storage_->catalog().types().size(); ++type) {
            types.emplace(nameOf(static_cast<TypeIndex>(type)), type);
        }
        std::vector<GraftActor> subscribers;
        for (const auto& [name, type] : types) {
            if (const Cell resource = storage_->resource(type)) {
                addCell(resource);
            }
            if (const Swarm* swarm = storage_->findSwarm(type)) {
                digest_.text(name);
                addSwarm(*swarm);
            }
            world_->audience().list(type, subscribers);
            if (!subscribers.empty()) {
                digest_.text(name);
                addActors(subscribers);
            }
        }
    }

    void addSwarm(const Swarm& swarm) {
        for (const DenseRows* rows : {&swarm.rows(), &swarm.incoming()}) {
            digest_.number(rows->size());
            for (Row row = 0; row < rows->size(); ++row) {
                addValue(rows->prototype().type(), rows->value(row), rows->parkedFields().of(row));
            }
        }
        addAll(swarm.doomed(), [&](Row row) { digest_.number(row); });
    }

    void addMessages() {
        const Messages& messages = world_->messages();
        for (const auto* queue : {&messages.held(), &messages.queued()}) {
            addAll(*queue, [&](const Messages::Envelope& envelope) {
                digest_.numbers({envelope.target, envelope.sender, envelope.peer});
                addStashed(envelope.payload);
            });
        }
        addAll(world_->timers().all(), [&](const auto& entry) {
            const auto& [key, timer] = entry;
            digest_.numbers(
                {key.first, key.second, timer.due, timer.interval, timer.sender, timer.peer});
            digest_.flags({timer.waiting || timer.late});
            addStashed(timer.payload);
        });
    }

    void addContact(const GraftContact& contact) {
        for (const GraftCollider& side : {contact.first, contact.second}) {
            digest_.numbers({side.actor, side.id, side.kind});
        }
        addTouch(contact.point, contact.normal, contact.depth);
    }

    void addTouch(GraftVec3 point, GraftVec3 normal, float depth) {
        digest_.value(Value::List{point.x, point.y, point.z, normal.x, normal.y, normal.z, depth});
    }

    void addContacts() {
        const std::set<GraftActor> lapsed(world_->contacts().lapsed().begin(),
                                          world_->contacts().lapsed().end());
        addAll(world_->contacts().pairs(), [&](const auto& entry) {
            const Contacts::Pair& pair = entry.second;
            const bool hasLapsed = lapsed.contains(pair.contact.first.actor) ||
                                   lapsed.contains(pair.contact.second.actor);
            digest_.number(pair.staysFrom);
            digest_.flags({pair.ended || hasLapsed, pair.owedExit[0], pair.owedExit[1]});
            addContact(pair.contact);
        });
        addAll(world_->contacts().queued(), [&](const Contacts::Report& report) {
            digest_.number(static_cast<std::uint64_t>(report.kind));
            addContact(report.contact);
        });
    }

    void addDeferred() {
        addAll(world_->scripts().pending(), [&](Scripts::Pending slot) {
            digest_.numbers({slot.first, slot.second});
        });
        addActors(world_->creation().waiting());
        addActors(world_->creation().nextFrame());
        addActors(world_->teardown().dying());
        addAll(world_->edits().queued(), [&](const Edits::Edit& edit) {
            digest_.numbers({static_cast<std::uint64_t>(edit.kind), edit.actor});
            digest_.text(nameOf(edit.type));
            addStashed(edit.value);
        });
    }

    void addEvent(const Backlog::Message& message) {
        digest_.numbers({message.sender, message.peer, message.timer});
        addStashed(message.payload);
    }

    void addEvent(const Backlog::Contact& contact) {
        const GraftContactEvent& event = contact.event;
        digest_.flags({contact.trigger});
        digest_.numbers({event.phase, event.other, event.collider, event.otherCollider});
        addTouch(event.point, event.normal, event.depth);
    }

    void addEvent(const Backlog::Marker& passed) {
        digest_.text(passed.clip);
        digest_.text(passed.marker);
    }

    void addEvent(const Backlog::Preview& preview) {
        digest_.flags({preview.on});
        addStashed(preview.settings);
    }

    void addEvent(const Backlog::Ready& news) {
        digest_.number(news.kind);
        digest_.text(news.kind == GRAFT_READY_LAYER ? news.name : "");  // A scene's is a path.
    }

    void addBacklog() {
        addAll(world_->backlog().list(), [&](const auto& entry) {
            const Backlog::Listener& listener = entry.first;
            digest_.numbers({listener.actor, listener.slot, entry.second->index()});
            digest_.text(listener.slot == 0 ? nameOf(listener.type) : "");
            std::visit([&](const auto& event) { this->addEvent(event); }, *entry.second);
        });
    }

    void addOtherQueues() {
        addAll(world_->markers().queued(), [&](const Markers::Passed& passed) {
            digest_.number(passed.actor);
            digest_.text(passed.clip);
            digest_.text(passed.marker);
        });
        addAll(world_->broadcasts().previews(),
               [&](const Broadcasts::Preview& preview) { addEvent(preview); });
        addAll(world_->broadcasts().ready(),
               [&](const Broadcasts::Ready& news) { addEvent(news); });
        addAll(world_->scenes().players(), [&](const Scenes::Player& player) {
            digest_.text(storage_->catalog().archetype(player.kind.archetype).name);
            addPrefabName(player.kind.prefab);
        });
    }

    Dispatcher* world_;
    const Storage* storage_;
    Digest digest_;
};

}  // namespace

std::uint64_t hashWorld(Dispatcher& world) {
    return WorldDigest(world).compute();
}

}  // namespace graft::host
