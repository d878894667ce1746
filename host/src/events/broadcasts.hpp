#pragma once

#include "events/event_queue.hpp"
#include "events/fanout.hpp"
#include "invoke/subsystem_with.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// The events that go to every actor: previews, and announcements of ready scenes and layers.
class Broadcasts : public StateKind, SubsystemWith<const Fanout, Backlog> {
public:
    using Preview = Backlog::Preview;
    using Ready = Backlog::Ready;

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forEachValue(const ValueVisitor& visit) override;

    const std::vector<Ready>& ready() const { return ready_.queued(); }

    /// `type` is ignored if `settings` is null.
    GraftStatus preview(bool on, TypeIndex type, const void* settings);
    GraftStatus deliverPreviews();
    void clearPreviews();

    GraftStatus checkRoomToAnnounce() const { return ready_.checkRoom(); }
    void announce(GraftReadyKind kind, std::string_view name) {
        ready_.push({kind, std::string(name)});
    }
    /// A frame takes the announcements before its first flush, which starts their actors.
    void takeReady() { taken_ = ready_.takeAll(); }
    void deliverTaken();

private:
    EventQueue<Preview> previews_{*errors_, "previews"};
    EventQueue<Ready> ready_{*errors_, "announcements"};
    std::vector<Ready> taken_;
    std::vector<GraftActor> previewReceivers_;
};

}  // namespace graft::host
