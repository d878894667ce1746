#include "dispatch/invoker.hpp"

namespace graft::host {
namespace {

constexpr unsigned maxDepth = 32;

}  // namespace

GraftStatus Invoker::checkDepth() {
    unwinding_ = calls_ >= maxDepth || (unwinding_ && calls_ > 1);
    if (!unwinding_) {
        return GRAFT_OK;
    }
    errors_->fail(GRAFT_ERROR_TOO_DEEP, "callbacks are nested ", maxDepth,
                  " deep; look for hooks or observers that trigger each other");
    if (!std::exchange(warnedOfDepth_, true)) {
        environment_->logger.write(LogLevel::warning, errors_->message());
    }
    return GRAFT_ERROR_TOO_DEEP;
}

GraftStatus Invoker::checkCall(GraftActor actor) {
    return storage_->actors().isAlive(actor) ? checkDepth()
                                             : errors_->fail(GRAFT_ERROR_STALE_HANDLE);
}

void Invoker::suspend(Context& context, const Site& site) {
    if (context.build->suspended) {
        return;
    }
    context.build->suspended = !context.isEngine;
    const Error fault = failure(
        GRAFT_ERROR_EXCEPTION, context.build->description->name, " threw in ", site.callback,
        site.type != noType ? concat(" of ", storage_->catalog().type(site.type).name) : "",
        site.actor != 0 ? concat(" on actor ", storage_->label(site.actor)) : "", ": ", reason_);
    context.build->logger.write(
        LogLevel::error,
        context.retiring || context.isEngine
            ? fault.message
            : concat(fault.message, ". It is suspended until its next build or resume"));
    if (!fault_) {
        fault_ = fault;
    }
}

void Invoker::beginZone(const Context* context, const Site& site) const {
    Zone zone{.name = site.callback,
              .actor = site.actor,
              .actorName = storage_->names().of(site.actor),
              .frame = clock_->frame()};
    if (context != nullptr) {
        zone.plugin = context->build->description->name;
    }
    if (site.type != noType) {
        zone.type = storage_->catalog().type(site.type).name;
    }
    environment_->profiler->begin(zone);
}

}  // namespace graft::host
