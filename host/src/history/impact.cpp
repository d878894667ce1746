#include "history/impact.hpp"

#include "history/second_run.hpp"

#include <map>
#include <set>

namespace graft::host {
namespace {

class ImpactSearch {
public:
    ImpactSearch(const ReplayWorld& world, std::shared_ptr<const BuildSet> builds,
                 std::uint64_t firstFrame)
        : world_(&world), builds_(std::move(builds)), firstFrame_(firstFrame), before_(world) {}

    /// With `done`, it goes on in a segment whose first events it has just run.
    Status run(const HistorySegment& segment, std::size_t done = 0) {
        Status status = done == 0 ? before_.begin(segment) : Status();
        for (const HistoryEvent& event : std::span(segment.events).subspan(done)) {
            if (status && !after_ && event.isFrame() && before_.world().frame() >= firstFrame_) {
                status = branchOff();
            }
            status = status ? play(event) : status;
        }
        return status;
    }

    std::vector<Impact> results() const {
        std::vector<Impact> all;
        for (const auto& [key, tally] : tallies_) {
            all.push_back({key.first, key.second, tally.actors.size(), tally.frame});
        }
        std::ranges::stable_sort(all, {}, &Impact::frame);
        return all;
    }

private:
    struct Tally {
        std::uint64_t frame;
        std::set<GraftActor> actors{};
    };

    Status branchOff() {
        const Result<Checkpoint> start = before_.world().snapshot();
        Result<std::shared_ptr<ReplayWorld>> made =
            start ? world_->restoreBeside(*start, builds_) : start.error();
        if (!made) {
            return made.error();
        }
        after_ = std::move(*made);
        return {};
    }

    Status play(const HistoryEvent& event) {
        before_.play(event);
        if (!after_) {
            return {};
        }
        const Status played = after_->play(event);
        if (!played && isFault(played.error().code) && !before_.hasFaulted()) {
            return within(played.error(), "the new code would have faulted in frame ",
                          after_->frame(), ": ");
        }
        if (!event.isFrame()) {
            return {};
        }
        const Result<Checkpoint> first = before_.world().snapshot();
        return !first
                   ? first.error()
                   : after_->findDifferences(*first, [&](std::string_view type,
                                                         std::string_view field, GraftActor actor) {
                         Tally& tally = tallies_
                                            .try_emplace({std::string(type), std::string(field)},
                                                         Tally{first->frame})
                                            .first->second;
                         if (actor != 0) {
                             tally.actors.insert(actor);
                         }
                     });
    }

    const ReplayWorld* world_;
    std::shared_ptr<const BuildSet> builds_;
    std::uint64_t firstFrame_;
    SecondRun before_;
    std::shared_ptr<ReplayWorld> after_;
    /// By type and field.
    std::map<std::pair<std::string, std::string>, Tally> tallies_;
};

}  // namespace

Result<std::vector<Impact>> findImpact(const Timeline& timeline, const ReplayWorld& world,
                                       const std::shared_ptr<const BuildSet>& builds,
                                       std::uint64_t frames) {
    const std::deque<HistorySegment>& past = timeline.past();
    const auto reloaded = std::adjacent_find(
        past.rbegin(), past.rend(), [](const HistorySegment& later, const HistorySegment& earlier) {
            return !later.start->buildSet->followsByFaults(*earlier.start->buildSet);
        });
    if (reloaded == past.rend()) {
        return failure(
            GRAFT_ERROR_WRONG_PHASE,
            "the history has no frames from before a reload; play, reload, and ask again");
    }
    // Frames that a rewind has undone, and that the new builds have not run, count too.
    std::vector<const HistorySegment*> undone;
    const bool hasRunSince = past.back().lastFrame() > reloaded->start->frame;
    for (const HistorySegment& segment : timeline.future()) {
        if (hasRunSince || !segment.start->buildSet ||
            builds->followsByFaults(*segment.start->buildSet)) {
            break;
        }
        undone.push_back(&segment);
    }
    const std::uint64_t end = undone.empty() ? reloaded->start->frame : undone.back()->lastFrame();
    const std::uint64_t first = end - std::min(frames, end);
    ImpactSearch search(world, builds, first);
    Status status;
    for (auto segment = past.begin(); status && &*segment != &*reloaded; ++segment) {
        if (segment->lastFrame() > first || &*std::next(segment) == &*reloaded) {
            status = search.run(*segment);
        }
    }
    for (const HistorySegment* segment : undone) {
        status = status ? search.run(*segment, segment->done) : status;
    }
    if (!status) {
        return status.error();
    }
    return search.results();
}

}  // namespace graft::host
