#include "events/markers.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

namespace graft::host {

GraftStatus Markers::pass(GraftActor actor, std::string_view clip, std::string_view marker) {
    GraftStatus status = checkLive(actor);
    status = status == GRAFT_OK ? queue_.checkRoom() : status;
    if (status == GRAFT_OK) {
        enqueue(actor, clip, marker);
    }
    return status;
}

GraftStatus Markers::deliver() {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    return queue_.deliver([&](PassedMarker& passed) {
        if (storage_->isStarting(passed.actor)) {
            queue_.push(std::move(passed));
            return;
        }
        get<Fanout>().dispatchMarker(passed.actor, passed.clip, passed.marker);
    });
}

void Markers::clear() {
    queue_.takeAll();
    get<Backlog>().forgetIf(
        [](const Backlog::Event& event) { return std::holds_alternative<Backlog::Marker>(event); });
}

void Markers::copyState(StateCopier& copier) {
    copier.copy(queue_.queued());
}

void Markers::save(StateWriter& writer) const {
    writer.put("animationEvents", writer.list(queue_.queued(), [](const PassedMarker& passed) {
        return Value::Object{{"actor", Value::Handle{passed.actor}},
                             {"clip", std::string(passed.clip)},
                             {"marker", std::string(passed.marker)}};
    }));
}

void Markers::restore(StateReader& /*reader*/, Node root) {
    root["animationEvents"].forEach([&](Node saved) {
        saved.allow({"actor", "clip", "marker"});
        enqueue(readHandle(saved["actor"]), readText(saved["clip"]), readText(saved["marker"]));
    });
}

}  // namespace graft::host
