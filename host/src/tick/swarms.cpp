#include "tick/swarms.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {
namespace {

Value writeSwarm(StateWriter& writer, const Swarm& swarm) {
    const auto rowsOf = [&](const DenseRows& rows) {
        Value::List values;
        for (Row row = 0; row < rows.size(); ++row) {
            writer.append(values, writer.valueOf(rows.prototype().type(), rows.value(row)));
        }
        return values;
    };
    Value saved = Value::Object{{"type", writer.nameOf(swarm.type())}};
    if (writer.purpose() != StateWriter::Purpose::snapshot) {  // It has the rows as bytes.
        saved.set("rows", rowsOf(swarm.rows()));
    }
    setIfAny(saved, "incoming", rowsOf(swarm.incoming()));
    setIfAny(saved, "doomed", writer.numbers(swarm.removals()));
    setIfAny(saved, "parkedFields", writer.list(swarm.rows().parkedFields().rows(), [&](Row row) {
        const ParkedValues fields = swarm.rows().parkedFields().copyOf(row);
        return Value::Object{{"row", row}, {"fields", writer.parkedOf(fields)}};
    }));
    Value::List ordered;
    const TypePtr& type = swarm.rows().prototype().sharedType();
    for (Row row = 0; !type->plain && row < swarm.rows().size(); ++row) {
        if (Value orders = writer.ordersIn(type, swarm.rows().value(row));
            orders != Value::List()) {
            ordered.emplace_back(Value::Object{{"row", row}, {"orders", std::move(orders)}});
        }
    }
    setIfAny(saved, "orders", std::move(ordered));
    return saved;
}

void readSwarm(StateReader& reader, Node saved) {
    saved.allow({"type", "rows", "incoming", "doomed", "parkedFields", "orders"});
    Swarm& swarm = *reader.storage().findSwarm(reader.typeOf(saved["type"]));
    DenseRows& rows = swarm.rows();
    const auto exists = [&](Node place, Row row) {
        return place.check(row < rows.size()
                               ? Status()
                               : failure(GRAFT_ERROR_BAD_VALUE, "the swarm has no row ", row));
    };
    saved["rows"].forEach([&](Node value) { reader.readValueInto(value, rows); });
    saved["incoming"].forEach([&](Node value) { reader.readValueInto(value, swarm.incoming()); });
    for (const Row row : StateReader::readRows(saved["doomed"])) {
        if (exists(saved["doomed"], row)) {
            swarm.removeLater(row);
        }
    }
    saved["parkedFields"].forEach([&](Node parked) {
        parked.allow({"row", "fields"});
        if (const Row row = parked["row"].count32(); exists(parked, row)) {
            rows.parkedFields().add(row, reader.readParked(parked["fields"]));
        }
    });
    saved["orders"].forEach([&](Node ordered) {
        ordered.allow({"row", "orders"});
        if (const Row row = ordered["row"].count32(); exists(ordered, row)) {
            StateReader::readOrders(ordered["orders"], rows.prototype().type(), rows.value(row));
        }
    });
}

}  // namespace

GraftStatus Swarms::add(TypeIndex type, const void* value) {
    constexpr Row mostRows = Row{1} << 26U;
    Swarm& swarm = storage_->ensureSwarm(type);
    if (swarm.rows().size() + swarm.incoming().size() >= mostRows) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a swarm has at most ", mostRows, " rows");
    }
    return swarm.addLater(value) ? applyOrQueue(swarm) : valueFailed(type);
}

GraftStatus Swarms::remove(TypeIndex type, std::size_t row) {
    Swarm* swarm = storage_->findSwarm(type);
    const std::size_t size = swarm != nullptr ? swarm->rows().size() : 0;
    if (row >= size) {
        return errors_->fail(GRAFT_ERROR_INVALID_ARGUMENT, "the swarm ", entryOf(type).name,
                             " has no row ", row, "; its size is ", size);
    }
    swarm->removeLater(static_cast<Row>(row));
    return applyOrQueue(*swarm);
}

GraftStatus Swarms::clear(TypeIndex type) {
    Swarm* swarm = storage_->findSwarm(type);
    if (swarm == nullptr) {
        return GRAFT_OK;
    }
    swarm->clearLater();
    return applyOrQueue(*swarm);
}

GraftStatus Swarms::applyOrQueue(Swarm& swarm) {
    if (invoker_->inCallback()) {
        changed_ = true;
        return GRAFT_QUEUED;
    }
    const Invoker::Scope scope(*invoker_);  // Destructors are plugin code too.
    return swarm.applyChanges() ? GRAFT_OK : valueFailed(swarm.type());
}

void Swarms::applyChanges() {
    changed_ = false;
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        const auto apply = [&] {
            if (swarm->hasChanges() && applyOrQueue(*swarm) < GRAFT_OK) {
                warn(errors_->message());
            }
        };
        changed_ = !errors_->attempt(apply) || changed_;
    }
}

void Swarms::integrate(const Sweep& sweep) {
    // By index, since a hook may use a swarm for the first time.
    const std::size_t count = storage_->swarms().size();
    for (std::size_t i = 0; i < count; ++i) {
        const TypeIndex type = storage_->swarms()[i]->type();
        const DenseRows& rows = storage_->swarms()[i]->rows();
        if (rows.size() == 0 || !entryOf(type).is(Role::swarm)) {
            continue;
        }
        const Behaviour& behaviour = *entryOf(type).behaviour;
        const auto run = behaviour.function<decltype(GraftSwarmDesc::integrate)>(Hook::integrate);
        const bool itsTurn =
            std::max<GraftPhase>(behaviour.group, GRAFT_PHASE_PRE_PHYSICS) == sweep.group;
        if (run != nullptr && itsTurn && (!sweep.paused || behaviour.whilePaused)) {
            invoker_->invoke(invoker_->ownerOf(type), {hookNames[indexOf(Hook::integrate)], type},
                             [&](GraftWorld* world) {
                                 return run(world, rows.value(0), rows.size(), &sweep.tick);
                             });
        }
    }
}

void Swarms::copyState(StateCopier& copier) {
    copier.copy(changed_);
}

void Swarms::save(StateWriter& writer) const {
    std::vector<const Swarm*> swarms;
    // A comparison goes through the rows type by type, with the rules for components.
    for (const std::unique_ptr<Swarm>& swarm : storage_->swarms()) {
        if (writer.isHashing() ? swarm->rows().size() != 0 || swarm->hasChanges()
                               : writer.isSaving()) {
            swarms.push_back(swarm.get());
        }
    }
    if (writer.isHashing()) {
        std::ranges::sort(swarms, {},
                          [&](const Swarm* swarm) { return entryOf(swarm->type()).name; });
    }
    writer.put("swarms",
               writer.list(swarms, [&](const Swarm* swarm) { return writeSwarm(writer, *swarm); }));
}

void Swarms::restoreBeforeActors(StateReader& reader, Node root) {
    root["swarms"].forEach([&](Node saved) {
        const ArchetypeEntry::Component member = reader.memberOf(saved, saved.need("type").text());
        if (storage_->findSwarm(member.type) != nullptr) {
            saved.fail(GRAFT_ERROR_BAD_VALUE, "the swarm is there twice");
        } else if (saved) {
            storage_->addSwarm(member);
        }
    });
}

void Swarms::restore(StateReader& reader, Node root) {
    root["swarms"].forEach([&](Node saved) { readSwarm(reader, saved); });
    changed_ = std::ranges::any_of(storage_->swarms(), &Swarm::hasChanges);
}

void Swarms::forgetType(TypeIndex type) {
    if (Swarm* swarm = storage_->findSwarm(type);
        swarm != nullptr && !entryOf(type).is(Role::swarm)) {
        swarm->clear();
    }
}

}  // namespace graft::host
