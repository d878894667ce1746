#pragma once

#include "dispatch/clock.hpp"
#include "dispatch/event_queue.hpp"
#include "dispatch/fanout.hpp"
#include "dispatch/part.hpp"

#include <graft/abi/producers.h>

#include <array>
#include <map>
#include <memory_resource>
#include <utility>

namespace graft::host {

/// The pairs of colliders that touch, and the queue of what producers report about them.
///
/// Each side of a pair remembers that it heard *enter*, until it hears *exit* or dies. A side that
/// is not live when its pair ends hears *exit* once it is live again.
class Contacts : Part {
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
        std::array<bool, 2> owedExit{};
    };
    using Side = std::pair<GraftActor, std::uint32_t>;
    using Pairs = std::pmr::map<std::pair<Side, Side>, Pair>;

    Contacts(const Part& part, const Clock& clock, const Fanout& fanout)
        : Part(part), clock_(&clock), fanout_(&fanout), memory_(&storage_->memory()) {}

    const std::vector<Report>& queued() const { return queue_.queued(); }
    const Pairs& pairs() const { return pairs_; }
    const std::vector<GraftActor>& lapsed() const { return lapsed_; }

    void restore(const Pair& pair);
    void restore(const Report& report) { queue_.push(report); }
    void restoreLapsed(std::vector<GraftActor> actors) { lapsed_ = std::move(actors); }

    GraftStatus touch(const GraftContact& contact);
    GraftStatus separate(const GraftContact& contact) {
        return enqueue({Report::Kind::separate, contact});
    }
    GraftStatus correct(GraftActor actor, GraftVec3 displacement);

    /// The actor is not live, which ends its pairs even if it is again by the next delivery.
    void noteLapse(GraftActor actor) {
        if (storage_->actors()[actor].touching) {
            lapse(actor);
        }
    }

    /// Delivers what has been reported: pairs that began or ended, and corrections.
    GraftStatus deliverReports();
    /// Once a frame: *stay* for the pairs that go on, and *exit* where an actor has ceased to be
    /// live.
    void deliverStays();
    void clear();

private:
    void lapse(GraftActor actor);

    GraftStatus enqueue(const Report& report);
    void endLapsedPairs();
    void applyTouch(const GraftContact& contact);
    bool bothLive(const GraftContact& contact) const;
    void enter(Pair& pair);
    /// Gives the next pair, having erased this one if it owes nothing more.
    Pairs::iterator exit(Pairs::iterator pair);
    void tell(const Pair& pair, std::size_t side, GraftContactPhase phase) const;

    const Clock* clock_;
    const Fanout* fanout_;
    EventQueue<Report> queue_{*errors_, "contacts"};
    std::pmr::unsynchronized_pool_resource memory_;
    /// Only deliveries add and erase pairs, and they do not nest.
    Pairs pairs_{&memory_};
    std::vector<GraftActor> lapsed_;
    bool cleared_ = false;
};

}  // namespace graft::host
