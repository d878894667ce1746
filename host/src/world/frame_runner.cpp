#include "world/frame_runner.hpp"

#include "storage/compaction.hpp"
#include "world/world_state.hpp"

namespace graft::host {
namespace {

/// What callbacks still send or destroy after this many passes waits for the next time.
constexpr int maxPasses = 8;

/// The tick hook that a phase runs between its systems, if any.
std::optional<Hook> hookOf(GraftPhase phase) {
    switch (phase) {
        case GRAFT_PHASE_FIXED_UPDATE:
            return Hook::fixedUpdate;
        case GRAFT_PHASE_LATE_UPDATE:
            return Hook::lateUpdate;
        case GRAFT_PHASE_PHYSICS:
        case GRAFT_PHASE_ANIMATION:
            return std::nullopt;
        default:
            return Hook::update;
    }
}

/// The order of a frame. It keeps nothing from one frame to the next.
class FrameRunner {
public:
    explicit FrameRunner(WorldState& world) : world_(world) {}

    Status step(double dt) {
        const ScopedCount busy = invoker_.environment().gate.occupy();
        const Invoker::Frame frame(invoker_);
        invoker_.takeFault();  // A fault from between frames was logged, and is not this frame's.
        MemoryReserve& reserve = invoker_.environment().reserve;
        const std::size_t shortages = reserve.shortages();
        clock_.advance(dt, invoker_.pausesWorld());
        storage_.versions().advance();
        errors_.attempt([&] { runFrame(); });
        messages_.endFrame();
        edits_.endFrame();
        world_.get<FlowQueue>().endFrame();
        storage_.versions().advance();
        errors_.attempt([&] { invoker_.collectCrashes(); });
        std::optional<Error> fault = invoker_.takeFault();
        if (reserve.shortages() != shortages) {
            membership_.scheduleCatchUp();  // For components whose hooks were cut short.
            reserve.releaseAll();
            if (!fault) {
                return failure(
                    GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out in frame ", clock_.frame(),
                    ", which was finished without the calls and events that needed more");
            }
        }
        return fault ? Status(std::move(*fault)) : Status();
    }

private:
    void runFrame() {
        const Invoker::ProfilerZone measured(invoker_, nullptr, {"frame"});
        const GraftTick tick = clock_.current().tick;
        beginFrame();
        unlessPaused("timers", [&] { timers_.deliverDue(); });
        unlessPaused("messages", [&] { deliverMessages(); });
        runPhase(GRAFT_PHASE_PRE_PHYSICS, tick);
        for (std::uint32_t step = 0; step < clock_.current().fixedSteps; ++step) {
            runFixedStep(clock_.fixedTick(step));
        }
        unlessPaused("contacts", [&] { contacts_.deliverReports(); });
        unlessPaused("contacts", [&] { contacts_.deliverStays(); });
        runPhase(GRAFT_PHASE_POST_PHYSICS, tick);
        runPhase(GRAFT_PHASE_ANIMATION, tick);
        unlessPaused("animation_events", [&] { markers_.deliver(); });
        runPhase(GRAFT_PHASE_POST_UPDATE, tick);
        runPhase(GRAFT_PHASE_LATE_UPDATE, tick);
        unlessPaused("messages", [&] { deliverMessages(); });
        endFrame();
    }

    /// Runs `step` as a zone, and then flushes. A paused World leaves it out.
    template <class Step>
    void unlessPaused(std::string_view name, Step step) {
        if (!clock_.current().paused) {
            const Invoker::ProfilerZone measured(invoker_, nullptr, {name});
            errors_.attempt(step);
            flush();
        }
    }

    void beginFrame() {
        const Invoker::ProfilerZone measured(invoker_, nullptr, {"begin"});
        if (!clock_.current().paused) {
            errors_.attempt([&] { compact(storage_, clock_.frame()); });
        }
        errors_.attempt([&] { creation_.beginFrame(); });
        errors_.attempt([&] { scenes_.beginFrame(); });
        errors_.attempt([&] { broadcasts_.takeReady(); });
        runEdge(GRAFT_PHASE_FRAME_START);
        flush();
        deliverBacklog();
        errors_.attempt([&] { broadcasts_.deliverTaken(); });
        broadcasts_.deliverPreviews();
        flush();
    }

    void runPhase(GraftPhase phase, const GraftTick& tick) {
        const Invoker::ProfilerZone measured(invoker_, nullptr, {phaseNames[phase]});
        const bool paused = clock_.current().paused;
        systems_.run(turnOf(phase, false), tick, paused);
        if (const std::optional<Hook> hook = hookOf(phase)) {
            const Sweep sweep{*hook, phase, paused, tick};
            errors_.attempt([&] { ticker_.sweep(sweep, workers_); });
            errors_.attempt([&] { swarms_.integrate(sweep); });
        }
        storage_.versions().advance();
        systems_.run(turnOf(phase, true), tick, paused);
        flush();
    }

    /// The first or the last phase, which has only systems and no flush of its own.
    void runEdge(GraftPhase phase) {
        for (const bool afterTicks : {false, true}) {
            systems_.run(turnOf(phase, afterTicks), clock_.current().tick, clock_.current().paused);
        }
    }

    void runFixedStep(const GraftTick& tick) {
        runPhase(GRAFT_PHASE_FIXED_UPDATE, tick);
        runPhase(GRAFT_PHASE_PHYSICS, tick);
        unlessPaused("contacts", [&] { contacts_.deliverReports(); });
    }

    // It runs in a paused World too: new events queue behind the backlog, and a pause menu needs
    // its events.
    void deliverBacklog() {
        for (int pass = 0; pass < maxPasses && backlog_.isDue(); ++pass) {
            errors_.attempt([&] { fanout_.deliverBacklog(); });
            flush();
        }
    }

    void deliverMessages() {
        for (int pass = 0; pass < maxPasses && messages_.arePending(); ++pass) {
            messages_.deliverPass();
            flush();
        }
        messages_.postponeRest();
    }

    void endFrame() {
        const Invoker::ProfilerZone measured(invoker_, nullptr, {"teardown"});
        // The flush runs hooks, which may destroy more.
        for (int pass = 0; pass < maxPasses && teardown_.isPending(); ++pass) {
            errors_.attempt([&] { teardown_.finishFrame(); });
            flush();
        }
        drafts_.discardAll();
        if (storage_.layers().isSweepDue()) {
            errors_.attempt([&] { storage_.layers().sweep(); });
        }
        errors_.attempt([&] { scenes_.spawnPlayers(); });
        runEdge(GRAFT_PHASE_FRAME_END);
    }

    void flush() {
        errors_.attempt([&] { invoker_.collectCrashes(); });
        // A frame has some twenty flushes, and most find nothing.
        if (membership_.isCatchUpDue() || creation_.hasWaiting() || edits_.hasQueued() ||
            scripts_.hasPending() || swarms_.haveChanges()) {
            applyDeferred();
        }
        storage_.versions().advance();
    }

    void applyDeferred() {
        creation_.takeWaiting();
        edits_.takeQueued();
        scripts_.takePending();
        errors_.attempt([&] { swarms_.applyChanges(); });
        if (membership_.isCatchUpDue()) {
            errors_.attempt([&] { membership_.catchUpAll(); });
        }
        edits_.applyTaken();
        errors_.attempt([&] { creation_.startTaken(); });
        scripts_.finishTaken();
    }

    WorldState& world_;
    Storage& storage_ = world_.storage();
    Errors& errors_ = world_.errors();
    Invoker& invoker_ = world_.invoker();
    Clock& clock_ = world_.get<Clock>();
    Backlog& backlog_ = world_.get<Backlog>();
    Fanout& fanout_ = world_.get<Fanout>();
    Ticker& ticker_ = world_.get<Ticker>();
    Systems& systems_ = world_.get<Systems>();
    Swarms& swarms_ = world_.get<Swarms>();
    Messages& messages_ = world_.get<Messages>();
    Timers& timers_ = world_.get<Timers>();
    Contacts& contacts_ = world_.get<Contacts>();
    Markers& markers_ = world_.get<Markers>();
    Broadcasts& broadcasts_ = world_.get<Broadcasts>();
    Teardown& teardown_ = world_.get<Teardown>();
    Creation& creation_ = world_.get<Creation>();
    Drafts& drafts_ = world_.get<Drafts>();
    Membership& membership_ = world_.get<Membership>();
    Edits& edits_ = world_.get<Edits>();
    Workers& workers_ = world_.get<Workers>();
    Scripts& scripts_ = world_.get<Scripts>();
    Scenes& scenes_ = world_.get<Scenes>();
};

}  // namespace

Status stepWorld(WorldState& world, double dt) {
    return FrameRunner(world).step(dt);
}

}  // namespace graft::host
