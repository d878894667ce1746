#include "dispatch/dispatcher.hpp"

#include "dispatch/unparking.hpp"
#include "world/compaction.hpp"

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

}  // namespace

Dispatcher::Dispatcher(Environment& environment, const Catalog& catalog, const GraftWorldApi& api)
    : storage_(catalog, *environment.memory),
      errors_(environment.gate),
      invoker_(environment, storage_, errors_, clock_),
      residents_(part_, *this, api, observers_, systems_) {}

Dispatcher::~Dispatcher() = default;

Status Dispatcher::step(double dt) {
    const Raised busy = environment().gate.occupy();
    const Raised running(inFrame_);
    invoker_.takeFault();  // One from between frames was logged, and is not this frame's.
    clock_.advance(dt, invoker_.holdsWorld());
    runFrame();
    invoker_.collectCrashes();
    const std::optional<Error> fault = invoker_.takeFault();
    return fault ? Status(*fault) : Status();
}

template <class Step>
void Dispatcher::unlessPaused(std::string_view name, Step step) {
    if (!clock_.current().paused) {
        const Invoker::Measured measured(invoker_, nullptr, {name});
        step();
        flush();
    }
}

void Dispatcher::runFrame() {
    const Invoker::Measured measured(invoker_, nullptr, {"frame"});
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

void Dispatcher::beginFrame() {
    const Invoker::Measured measured(invoker_, nullptr, {"begin"});
    if (!clock_.current().paused) {
        compact(storage_, clock_.frame());
    }
    creation_.beginFrame();
    scenes_.beginFrame();
    broadcasts_.takeReady();
    runEdge(GRAFT_PHASE_FRAME_START);
    flush();
    deliverBacklog();
    broadcasts_.deliverTaken();
    broadcasts_.deliverPreviews();
    flush();
}

void Dispatcher::runPhase(GraftPhase phase, const GraftTick& tick) {
    const Invoker::Measured measured(invoker_, nullptr, {phaseNames[phase]});
    const bool paused = clock_.current().paused;
    systems_.run(turnOf(phase, false), tick, paused);
    if (const std::optional<Hook> hook = hookOf(phase)) {
        const Sweep sweep{*hook, phase, paused, tick};
        ticker_.sweep(sweep, workers_);
        swarms_.integrate(sweep);
    }
    systems_.run(turnOf(phase, true), tick, paused);
    flush();
}

void Dispatcher::runEdge(GraftPhase phase) {
    for (const bool afterTicks : {false, true}) {
        systems_.run(turnOf(phase, afterTicks), clock_.current().tick, clock_.current().paused);
    }
}

void Dispatcher::runFixedStep(const GraftTick& tick) {
    runPhase(GRAFT_PHASE_FIXED_UPDATE, tick);
    runPhase(GRAFT_PHASE_PHYSICS, tick);
    unlessPaused("contacts", [&] { contacts_.deliverReports(); });
}

// Also while the World is paused: new events go behind these, and a pause menu has to hear its own.
void Dispatcher::deliverBacklog() {
    for (int pass = 0; pass < maxPasses && backlog_.isDue(); ++pass) {
        fanout_.deliverBacklog();
        flush();
    }
}

void Dispatcher::deliverMessages() {
    for (int pass = 0; pass < maxPasses && messages_.arePending(); ++pass) {
        messages_.deliverPass();
        flush();
    }
    messages_.postponeRest();
}

void Dispatcher::endFrame() {
    const Invoker::Measured measured(invoker_, nullptr, {"teardown"});
    // The flush runs hooks, which may destroy more.
    for (int pass = 0; pass < maxPasses && teardown_.isPending(); ++pass) {
        teardown_.finishFrame();
        flush();
    }
    drafts_.discardAll();
    if (storage_.layers().isSweepDue()) {
        storage_.layers().sweep();
    }
    scenes_.spawnPlayers();
    runEdge(GRAFT_PHASE_FRAME_END);
}

void Dispatcher::flush() {
    invoker_.collectCrashes();
    // A frame has some twenty flushes, and most find nothing.
    if (!isCatchUpDue() && !creation_.hasWaiting() && edits_.queued().empty() &&
        !scripts_.hasPending() && !swarms_.haveChanges()) {
        return;
    }
    creation_.takeWaiting();
    edits_.takeQueued();
    scripts_.takePending();
    swarms_.applyChanges();
    if (isCatchUpDue()) {
        membership_.catchUpAll();
    }
    edits_.applyTaken();
    creation_.startTaken();
    scripts_.finishTaken();
}

GraftClockState Dispatcher::clockState() const {
    GraftClockState state = clock_.state();
    state.paused = state.paused != 0 || invoker_.holdsWorld() ? 1 : 0;
    state.startPolicy = static_cast<GraftStartPolicy>(drafts_.startPolicy());
    state.postponedMessages = messages_.postponed();
    return state;
}

void Dispatcher::activatePlugins() {
    systems_.makeResources();
    prefabs_.refresh();
    backlog_.noteTypes();
    messages_.recheck();
    timers_.recheck();
    residents_.activate();
    unparkEntries(*this);
    invoker_.collectCrashes();
}

void Dispatcher::end() {
    drafts_.close();
    drafts_.discardAll();
    teardown_.destroyAll(storage_.actors().handles());
    teardown_.finishFrame();
    residents_.leave();
    invoker_.collectCrashes();
}

}  // namespace graft::host
