#pragma once

#include "base/block_pool.hpp"
#include "events/event_queue.hpp"
#include "events/fanout.hpp"
#include "events/quiet_actors.hpp"
#include "invoke/clock.hpp"
#include "invoke/subsystem_with.hpp"

#include <graft/abi/producers.h>

#include <array>
#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// The pairs of colliders that touch, and the queue of what producers report about them.
///
/// Each side of a pair remembers that it got *enter*, until it gets *exit* or dies. A side that is
/// not live when its pair ends gets *exit* once it is live again.
class Contacts : public StateKind, SubsystemWith<const Clock, const Fanout> {
public:
    struct Report {
        enum class Kind : std::uint8_t { touch, separate, correct };

        Kind kind = Kind::touch;
        /// For a correction: the actor in `first`, and the displacement in `point`.
        GraftContact contact{};
    };

    struct Pair {
        /// In the order of its first report.
        GraftContact contact{};
        /// The frame after the one in which it entered. Zero while an actor has not started.
        std::uint64_t staysFrom = 0;
        bool ended = false;
        /// For `contact.first` and `contact.second`.
        std::array<bool, 2> needsExit{};
    };
    using Side = std::pair<GraftActor, std::uint32_t>;
    using Pairs = std::pmr::map<std::pair<Side, Side>, Pair>;

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override { attendsToAll_ = true; }

    GraftStatus touch(const GraftContact& contact);
    GraftStatus separate(const GraftContact& contact) {
        return enqueue({Report::Kind::separate, contact});
    }
    GraftStatus correct(GraftActor actor, GraftVec3 displacement);

    /// Ends the pairs of an actor that is not live, even if it is live again by the next delivery.
    void noteNotLive(GraftActor actor) {
        if (storage_->actors()[actor].touching) {
            addNotLive(actor);
        }
    }

    /// Delivers what has been reported: pairs that began or ended, and corrections.
    GraftStatus deliverReports();
    /// Once a frame: *stay* for the pairs that go on, and *exit* where an actor has ceased to be
    /// live.
    void deliverStays();
    void clear();

private:
    void addNotLive(GraftActor actor);

    GraftStatus enqueue(const Report& report);
    void endPairsOfNotLive();
    void applyTouch(const GraftContact& contact);
    bool bothLive(const GraftContact& contact) const;
    void enter(Pair& pair);
    /// Has `deliverStays` visit the pair again.
    void attendTo(const Pairs::key_type& key) noexcept;
    void listAttended();
    /// Whether nobody would hear of its *stay*, and nothing else is due.
    bool isQuiet(const Pair& pair) const;
    /// Gives the next pair.
    Pairs::iterator stay(Pairs::iterator each);
    /// Gives the next pair, and erases this pair unless a side still needs *exit*.
    Pairs::iterator exit(Pairs::iterator pair);
    void dispatch(const Pair& pair, std::size_t side, GraftContactPhase phase) const;

    EventQueue<Report> queue_{*errors_, "contacts"};
    BlockPool memory_{&storage_->memory()};
    /// Only deliveries add and erase pairs, and they do not nest.
    Pairs pairs_{&memory_};
    std::vector<GraftActor> notLive_;
    bool cleared_ = false;

    /// The pairs that may not be quiet, and how many of them at the front are sorted. They only
    /// spare a visit to the others, such as the contacts of sleeping bodies.
    std::vector<Pairs::key_type> attended_;
    std::size_t sorted_ = 0;
    std::vector<Pairs::key_type> merged_;
    bool attendsToAll_ = true;
    /// Memory has run out, perhaps during a delivery, and pairs have ended unlisted.
    bool hasLostTrack_ = false;
    QuietActors quiet_{*storage_};
};

}  // namespace graft::host
