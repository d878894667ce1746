#pragma once

#include "dispatch/event_queue.hpp"
#include "dispatch/fanout.hpp"
#include "dispatch/part.hpp"

#include <memory_resource>
#include <string>
#include <string_view>

namespace graft::host {

/// The queue of animation events.
class Markers : Part {
public:
    struct Passed {
        GraftActor actor;
        std::pmr::string clip;
        std::pmr::string marker;
    };

    Markers(const Part& part, const Fanout& fanout, Backlog& backlog)
        : Part(part), fanout_(&fanout), backlog_(&backlog), memory_(&storage_->memory()) {}

    const std::vector<Passed>& queued() const { return queue_.queued(); }

    GraftStatus pass(GraftActor actor, std::string_view clip, std::string_view marker) {
        GraftStatus status = checkLive(actor);
        status = status == GRAFT_OK ? queue_.checkRoom() : status;
        if (status == GRAFT_OK) {
            enqueue(actor, clip, marker);
        }
        return status;
    }

    /// Without the checks, as a restore needs it.
    void enqueue(GraftActor actor, std::string_view clip, std::string_view marker) {
        queue_.push({actor, std::pmr::string(clip, &memory_), std::pmr::string(marker, &memory_)});
    }

    GraftStatus deliver() {
        if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
            return status;
        }
        return queue_.deliver([&](Passed& passed) {
            if (storage_->isStarting(passed.actor)) {
                queue_.push(std::move(passed));
                return;
            }
            fanout_->tellMarker(passed.actor, passed.clip, passed.marker);
        });
    }

    void clear() {
        queue_.takeAll();
        backlog_->forgetIf([](const Backlog::Event& event) {
            return std::holds_alternative<Backlog::Marker>(event);
        });
    }

private:
    const Fanout* fanout_;
    Backlog* backlog_;
    std::pmr::unsynchronized_pool_resource memory_;
    EventQueue<Passed> queue_{*errors_, "animation events"};
};

}  // namespace graft::host
