#include "invoke/faults.hpp"

#include "base/text.hpp"

#include <cstdlib>

namespace graft::host {
namespace {

/// An entry for each frame, since an entry is one line. A recursion is folded.
void logBacktrace(const Logger& logger, const std::vector<Fault::Frame>& frames) {
    constexpr std::size_t mostLines = 24;
    std::size_t lines = 0;
    auto frame = frames.begin();
    for (; frame != frames.end() && lines < mostLines; ++lines) {
        const auto next =
            std::find_if(frame, frames.end(), [&](const auto& other) { return other != *frame; });
        logger.write(LogLevel::error,
                     concat("  ", summarise(*frame),
                            next - frame > 1 ? concat(", ", next - frame, " times") : ""));
        frame = next;
    }
    if (frame != frames.end()) {
        logger.write(LogLevel::error, concat("  and ", frames.end() - frame, " more"));
    }
}

}  // namespace

Value toValue(const Fault& fault) {
    // In the order of the enum.
    constexpr std::array kinds{"exception", "bad_access",     "arithmetic", "illegal_instruction",
                               "abort",     "stack_overflow", "timeout"};
    Value::List frames;
    for (const Fault::Frame& frame : fault.backtrace) {
        frames.emplace_back(Value::Object{{"function", frame.function},
                                          {"file", frame.file},
                                          {"line", frame.line},
                                          {"library", frame.library}});
    }
    return Value::Object{{"kind", kinds.at(static_cast<std::size_t>(fault.kind))},
                         {"plugin", fault.plugin},
                         {"callback", fault.callback},
                         {"type", fault.type},
                         {"actor", fault.actor},
                         {"cause", fault.cause},
                         {"backtrace", frames}};
}

std::string summarise(const Fault& fault) {
    const char* crashed = fault.kind == Fault::Kind::timeout ? " hung in " : " crashed in ";
    return concat(fault.plugin, fault.kind == Fault::Kind::exception ? " threw in " : crashed,
                  fault.callback, fault.type.empty() ? "" : " of ", fault.type,
                  fault.actor.empty() ? "" : " on actor ", fault.actor, ": ", fault.cause);
}

std::optional<Error> Faults::report(Build& build, Fault fault, const Incident& incident) {
    ++count_;
    build.crashed = build.crashed || incident.isCrash();
    if (build.isSuspended() && !build.retiring) {
        return std::nullopt;
    }
    const bool suspends = !build.retiring && !build.isEngine;
    build.setSuspended(!build.isEngine);
    fault.kind = incident.kind();
    fault.plugin = build.name();
    fault.cause = incident.isCrash() ? incident.cause() : fault.cause;
    fault.backtrace = incident.backtrace();
    Error error{incident.isCrash() ? GRAFT_ERROR_FAULT : GRAFT_ERROR_EXCEPTION, summarise(fault)};
    // By FaultPolicy.
    constexpr std::array consequences{". It is suspended until its next build or resume",
                                      ". The game is paused until its next build or resume", ""};
    if (recording_ != nullptr) {
        recording_->push_back(fault);
    }
    build.fault = fault;
    if (suspends) {
        suspendedAt_[fault.plugin] = count_;
    }
    build.logger.write(
        LogLevel::error,
        concat(error.message, suspends ? consequences.at(static_cast<std::size_t>(policy_)) : ""));
    logBacktrace(build.logger, fault.backtrace);
    if (suspends && policy_ == FaultPolicy::abort && !incident.isInterruption()) {
        std::abort();
    }
    return error;
}

std::optional<Error> Faults::suspensionsSince(std::uint64_t count,
                                              const std::vector<Context*>& contexts) const {
    std::optional<Error> error;
    for (const Context* context : contexts) {
        const Build& build = *context->build;
        const auto suspension = suspendedAt_.find(build.name());
        if (!build.isSuspended() || !build.fault || suspension == suspendedAt_.end() ||
            suspension->second <= count) {
            continue;
        }
        const std::string text = concat(summarise(*build.fault), ". It is still suspended");
        const bool threw = build.fault->kind == Fault::Kind::exception;
        error = error ? Error{error->code, concat(error->message, "; ", text)}
                      : Error{threw ? GRAFT_ERROR_EXCEPTION : GRAFT_ERROR_FAULT, text};
    }
    return error;
}

std::optional<Error> Faults::collect(std::string_view actor) {
    std::optional<Error> first;
    for (const FaultGuard::Crash& crash : guard_.takeCrashes()) {
        std::optional<Error> error = report(static_cast<Build&>(*crash.pluginGuard),
                                            {.plugin = {},
                                             .callback = crash.operation,
                                             .type = crash.type,
                                             .actor = std::string(actor)},
                                            crash.incident);
        first = first ? first : std::move(error);
    }
    return first;
}

std::string summarise(const Fault::Frame& frame) {
    const std::string place =
        frame.file.empty() ? frame.library : concat(frame.file, ":", frame.line);
    return concat("at ", frame.function.empty() ? "?" : frame.function,
                  place.empty() ? "" : concat(" (", place, ")"));
}

}  // namespace graft::host
