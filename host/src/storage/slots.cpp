#include "storage/slots.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

void Slots::copyState(StateCopier& copier) {
    copier.copy(slots_, newest_);
}

void Slots::save(StateWriter& writer) const {
    writer.put("newestSlot", writer.unhashed(newest_));
    writer.put("slots", writer.list(slots_, [&](const auto& entry) {
        const Slot& slot = entry.second;
        Value saved = Value::Object{{"actor", Value::Handle{slot.actor}},
                                    {"id", slot.id},
                                    {"script", writer.entryOf(slot.data)}};
        setIfAny(saved, "owner", slot.owner != noType ? writer.nameOf(slot.owner) : "");
        setIfAny(saved, "removed", slot.removed);
        return saved;
    }));
}

void Slots::restore(StateReader& reader, Node root) {
    newest_ = root["newestSlot"].count(mostIds);
    root["slots"].forEach([&](Node saved) {
        saved.allow({"actor", "id", "script", "owner", "removed"});
        const GraftActor actor = reader.actorOf(saved["actor"]);
        const GraftSlot id = saved.need("id").count(newest_);
        const TypeIndex owner = saved["owner"] ? reader.typeOf(saved["owner"]) : noType;
        if (const std::optional<ValueKey> data = reader.readEntry(saved.need("script"), actor)) {
            reader.storage().actors()[actor].hasSlots = true;
            const Slot slot{actor, id, owner, *data, saved["removed"].flag()};
            if (id == 0 || !slots_.emplace(std::pair(actor, id), slot).second) {
                saved.fail(GRAFT_ERROR_BAD_VALUE, "the id is zero, or is there twice");
            }
        }
    });
}

void Slots::forEachValue(const ValueVisitor& visit) {
    for (auto& [key, slot] : slots_) {
        visit(slot.data, Role::script);
    }
    std::erase_if(slots_, [](const auto& entry) { return entry.second.data.type == noType; });
}

}  // namespace graft::host
