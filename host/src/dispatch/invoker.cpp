#include "dispatch/invoker.hpp"

#include <algorithm>

namespace graft::host {

[[gnu::noinline]] Status Invoker::askToValidate(GraftActor actor, TypeIndex type,
                                                const void* value) {
    const TypeEntry& entry = storage_->catalog().type(type);
    const GraftEvent event{sizeof(GraftEvent)};
    reason_.clear();
    const GraftStatus status = invoke(
        ownerOf(type), {hookNames[indexOf(Hook::validate)], type, actor}, [&](GraftWorld* world) {
            return entry.behaviour->function<GraftHook>(Hook::validate)(
                world, actor, const_cast<void*>(value), &event);
        });
    if (status >= GRAFT_OK) {
        return {};
    }
    const std::string reason = takeReason();
    return failure(GRAFT_ERROR_BAD_VALUE, entry.name, ": ",
                   reason.empty() ? "its validate hook refuses the value" : reason);
}

[[gnu::noinline]] GraftStatus Invoker::checkUnwinding() {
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

[[gnu::noinline]] void Invoker::reportCrashes(GraftActor actor) {
    keepFirst(environment_->faults.collect(actor != 0 ? storage_->label(actor) : ""));
}

[[gnu::noinline]] void Invoker::suspend(Context& context, const Site& site,
                                        const Incident& incident) {
    auto& culprit = static_cast<Build&>(context.build->culpritOf(incident));
    reason_ = incident.isCrash() ? incident.cause() : reason_;
    Fault fault{.plugin = {},
                .callback = &culprit == context.build
                                ? std::string(site.callback)
                                : concat("a service that ", context.build->name(), " called in ",
                                         site.callback),
                .type = site.type != noType ? storage_->catalog().type(site.type).name : "",
                .actor = site.actor != 0 ? storage_->label(site.actor) : "",
                .cause = reason_};
    keepFirst(environment_->faults.report(culprit, std::move(fault), incident));
}

bool Invoker::holdsWorld() const {
    return environment_->faults.policy() == FaultPolicy::pause && hasSuspended();
}

[[gnu::noinline]] bool Invoker::hasSuspended() const {
    return std::any_of(contexts_.begin(), contexts_.end(),
                       [](const Context* context) { return context->build->isSuspended(); });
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
