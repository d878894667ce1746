#include "invoke/invoker.hpp"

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
                .type = std::string(nameOf(site).type),
                .actor = site.actor != 0 ? storage_->label(site.actor) : "",
                .cause = reason_};
    keepFirst(environment_->faults.report(culprit, std::move(fault), incident));
}

Status Invoker::addSuspensions(Status frame, std::uint64_t& reported) const {
    const Faults& faults = environment_->faults;
    const std::uint64_t before = std::exchange(reported, faults.count());
    const std::optional<Error> error =
        frame && before != reported ? faults.suspensionsSince(before, contexts_) : std::nullopt;
    return error ? Status(*error) : std::move(frame);
}

bool Invoker::pausesWorld() const {
    return environment_->faults.policy() == FaultPolicy::pause && hasSuspended();
}

[[gnu::noinline]] bool Invoker::hasSuspended() const {
    return std::any_of(contexts_.begin(), contexts_.end(),
                       [](const Context* context) { return context->build->isSuspended(); });
}

void Invoker::beginZone(const Context* context, const Site& site) const {
    const std::string_view plugin =
        context != nullptr ? context->build->description->name : std::string_view();
    environment_->profiler->begin({.name = site.callback,
                                   .plugin = plugin,
                                   .type = nameOf(site).type,
                                   .actor = site.actor,
                                   .actorName = storage_->names().of(site.actor),
                                   .frame = clock_->frame()});
}

}  // namespace graft::host
