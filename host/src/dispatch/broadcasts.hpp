#pragma once

#include "dispatch/event_queue.hpp"
#include "dispatch/fanout.hpp"
#include "dispatch/part.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The events that go to every actor: previews, and news of scenes and layers that are ready.
class Broadcasts : Part {
public:
    using Preview = Backlog::Preview;
    using Ready = Backlog::Ready;

    Broadcasts(const Part& part, const Fanout& fanout, Backlog& backlog)
        : Part(part), fanout_(&fanout), backlog_(&backlog) {}

    const std::vector<Preview>& previews() const { return previews_.queued(); }
    const std::vector<Ready>& ready() const { return ready_.queued(); }
    void restore(const Preview& preview) { previews_.push(preview); }

    /// `type` is ignored if `settings` is null.
    GraftStatus preview(bool on, TypeIndex type, const void* settings);
    GraftStatus deliverPreviews();
    void clearPreviews();

    GraftStatus checkRoomForNews() const { return ready_.checkRoom(); }
    void announce(GraftReadyKind kind, std::string_view name) {
        ready_.push({kind, std::string(name)});
    }
    /// A frame takes the news before its first flush, which starts the actors that it is about.
    void takeReady() { taken_ = ready_.takeAll(); }
    void deliverTaken();

private:
    const Fanout* fanout_;
    Backlog* backlog_;
    EventQueue<Preview> previews_{*errors_, "previews"};
    EventQueue<Ready> ready_{*errors_, "announcements"};
    std::vector<Ready> taken_;
    std::vector<GraftActor> previewHearers_;
};

}  // namespace graft::host
