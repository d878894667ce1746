#include "events/message_subscribers.hpp"

#include "storage/reclaim.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

void MessageSubscribers::copyState(StateCopier& copier) {
    copier.copy(byType_, byActor_, newest_);
}

void MessageSubscribers::save(StateWriter& writer) const {
    std::map<TypeIndex, std::vector<GraftActor>> lists;
    for (const auto& [key, actor] : byType_) {
        lists[key.first].push_back(actor);
    }
    std::map<std::string, Value> byName;
    for (const auto& [type, actors] : lists) {
        byName[writer.nameOf(type)] = writer.numbers(actors);
    }
    writer.put("subscribers", writer.list(byName, [](const auto& entry) {
        return Value::Object{{"type", entry.first}, {"actors", entry.second}};
    }));
}

void MessageSubscribers::restore(StateReader& reader, Node root) {
    root["subscribers"].forEach([&](Node saved) {
        saved.allow({"type", "actors"});
        const TypeIndex type = reader.typeOf(saved.need("type"));
        for (const GraftActor actor : reader.readActors(saved["actors"])) {
            add(actor, type);
        }
    });
}

void MessageSubscribers::forgetActor(GraftActor actor) {
    for (auto first = byActor_.lower_bound({actor, 0});
         first != byActor_.end() && first->first.first == actor;) {
        remove(actor, (first++)->first.second);
    }
}

void MessageSubscribers::reclaim(Reclaimer& reclaimer) {
    std::vector<GraftActor> actors;
    if (reclaimer.newTypeIs(Role::message)) {
        list(reclaimer.from(), actors);
    }
    for (const GraftActor actor : actors) {
        remove(actor, reclaimer.from());
        add(actor, reclaimer.to());
    }
}

void MessageSubscribers::forgetType(TypeIndex type) {
    std::vector<GraftActor> actors;
    if (!storage_->catalog().type(type).message) {
        list(type, actors);
    }
    for (const GraftActor actor : actors) {
        remove(actor, type);
    }
}

}  // namespace graft::host
