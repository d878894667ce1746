#include "dispatch/dispatcher.hpp"

namespace graft::host {
namespace {

/// What handlers still send after this many passes waits for the next delivery.
constexpr int maxMessagePasses = 8;

}  // namespace

Dispatcher::Dispatcher(const Catalog& catalog, const GraftWorldApi& api, const Logger& logger)
    : logger_(&logger), storage_(catalog), residents_(*this, api, storage_, invoker_, observers_) {}

Status Dispatcher::step(double dt) {
    invoker_.takeFault();  // One from between frames was logged, and is not this frame's.
    const GraftTick tick = advanceClock(dt);
    flush();
    deliverMessages();
    ticker_.update(tick);
    flush();
    deliverMessages();
    teardown_.finishFrame();
    flush();

    const std::optional<Error> fault = invoker_.takeFault();
    return fault ? Status(*fault) : Status();
}

GraftTick Dispatcher::advanceClock(double dt) {
    time_ += dt;
    return {sizeof(GraftTick), static_cast<float>(dt), ++frame_, time_};
}

void Dispatcher::flush() {
    creation_.takeWaiting();
    if (std::exchange(catchUpDue_, false)) {
        if (membership_.catchUpAll() != GRAFT_OK) {
            logger_->write(LogLevel::warning, errors_.message());
        }
    }
    edits_.applyQueued();
    creation_.startTaken();
}

void Dispatcher::deliverMessages() {
    for (int pass = 0; pass < maxMessagePasses && !messages_.queued().empty(); ++pass) {
        messages_.deliverPass();
        flush();
    }
}

GraftStatus Dispatcher::setPresented(std::string_view layer, bool presented) {
    if (const GraftStatus status = invoker_.checkDepth(); status != GRAFT_OK) {
        return status;
    }
    const std::optional<LayerIndex> index = storage_.layers().ensure(layer);
    if (!index) {
        return errors_.fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", Layers::limit,
                            " layers");
    }
    if (storage_.layers()[*index].presented == presented) {
        return GRAFT_OK;
    }
    std::vector<GraftActor> actors = storage_.actors().handles();
    std::erase_if(actors,
                  [&](GraftActor actor) { return storage_.actors()[actor].layer != *index; });
    storage_.layers()[*index].presented = presented;
    if (presented) {
        creation_.start(actors);
    }
    activity_.settle(actors);
    return GRAFT_OK;
}

void Dispatcher::activatePlugins() {
    messages_.unpark();
    residents_.activate();
}

void Dispatcher::end() {
    creation_.close();
    for (const GraftActor actor : storage_.actors().handles()) {
        teardown_.destroy(actor);
    }
    teardown_.finishFrame();
    Residents::Contexts contexts;
    residents_.commit(contexts);
    residents_.retire(contexts);
}

}  // namespace graft::host
