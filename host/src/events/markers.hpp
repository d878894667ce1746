#pragma once

#include "base/block_pool.hpp"
#include "events/event_queue.hpp"
#include "events/fanout.hpp"
#include "invoke/subsystem_with.hpp"

#include <memory_resource>
#include <string>
#include <string_view>

namespace graft::host {

/// The queue of animation events.
class Markers : public StateKind, SubsystemWith<const Fanout, Backlog> {
public:
    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    GraftStatus pass(GraftActor actor, std::string_view clip, std::string_view marker);
    GraftStatus deliver();
    void clear();

private:
    struct PassedMarker {
        GraftActor actor;
        std::pmr::string clip;
        std::pmr::string marker;
    };

    void enqueue(GraftActor actor, std::string_view clip, std::string_view marker) {
        queue_.push({actor, std::pmr::string(clip, &memory_), std::pmr::string(marker, &memory_)});
    }

    BlockPool memory_{&storage_->memory()};
    EventQueue<PassedMarker> queue_{*errors_, "animation events"};
};

}  // namespace graft::host
