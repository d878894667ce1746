#include "invoke/invoker.hpp"

#include <algorithm>

namespace graft::host {

Invoker::Series::Series(Invoker& invoker)
    : invoker_(&invoker),
      guarded_(invoker.guard()),
      isOutermost_(invoker.guardedThread_ == nullptr && !invoker.entersDirectly_) {
    if (isOutermost_ && invoker.environment_->profiler == nullptr) {
        invoker.guardedThread_ = invoker.guard().isOn() ? &guardedThread : nullptr;
        invoker.entersDirectly_ = !invoker.guard().isOn();
    }
}

Invoker::Series::~Series() {
    if (isOutermost_) {
        invoker_->entersDirectly_ = false;
        invoker_->guardedThread_ = nullptr;
    }
}

[[gnu::noinline]] GraftStatus Invoker::invokeErased(Context& context, const Site& site,
                                                    GraftStatus (*function)(GraftWorld*, void*),
                                                    void* argument) {
    return enter(context, site, function, argument);
}

[[gnu::noinline]] void Invoker::noteFailure(Context& context, const Site& site, GraftStatus status,
                                            const Incident* incident) {
    if (isFault(status)) {
        suspend(context, site, incident != nullptr ? *incident : Incident());
    }
}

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
    const bool unwinds = calls_ >= maxDepth || (shallowEnd_ == 0 && calls_ > 1);
    shallowEnd_ = unwinds ? 0 : maxDepth;
    if (!unwinds) {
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

[[gnu::noinline]] void Invoker::beginZone(const Context* context, const Site& site) const {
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
