// The rows of the calls that only `host::World` has: how they are run, recorded and replayed.
#pragma once

#include "abi/argument_reader.hpp"
#include "api/call_checks.hpp"

#include <tuple>

namespace graft::host {

/// A call that the engine makes through `host::World`.
struct HostCall : Call {
    explicit HostCall(const WorldImpl& world)
        : Call(world.world().get<PluginInstances>().engine()), impl(&world) {}

    const WorldImpl* impl;
};

/// Each turns a call's code into a Status. A failure names the call's first arguments.
Status statusOfCall(Call call, GraftStatus code, auto... /*others*/) {
    return call.errors().status(code);
}

Status statusOfCall(Call call, GraftStatus code, Value::Handle actor, auto... /*others*/) {
    return outcomeFor(call.storage(), call.errors(), actor.actor, code);
}

Status statusOfCall(Call call, GraftStatus code, Value::Handle actor, TypeName component,
                    auto... /*others*/) {
    const Result<TypeIndex> type =
        code == GRAFT_ERROR_UNKNOWN_TYPE
            ? call.storage().catalog().usable(Role::component, component.name)
            : noType;
    return type ? statusOfCall(call, code, actor) : type.error();
}

/// A recorded call that the C tables do not have.
struct HostRow {
    struct Code {
        const char* key;
        Status (*repeat)(const HostRow& row, const WorldImpl& impl, ArgumentReader& reader);
    };

    /// Recordings have these names, so they stay.
    std::string_view name;
    Access access;
    Code code;
};

template <class Outcome, class... Args>
Outcome runHostRow(const HostRow& row, Outcome (*run)(HostCall, Args...), const WorldImpl& impl,
                   std::type_identity_t<Args>... args) {
    const auto record = [&] {
        const HostCall call(impl);
        return journaled(
            call, {row.name}, [&] { return run(call, args...); }, args...);
    };
    return row.access == Access::anywhere ? record() : changing<Recorded::yes>(impl, record);
}

template <class Outcome, class... Args>
Status repeatHostRow(const HostRow& row, Outcome (*run)(HostCall, Args...), const WorldImpl& impl,
                     ArgumentReader& reader) {
    const std::tuple arguments{reader.next<std::remove_cvref_t<Args>>()...};
    if (!reader.succeeded()) {
        return {};
    }
    const Outcome outcome = std::apply(
        [&](const auto&... args) { return runHostRow(row, run, impl, args...); }, arguments);
    return outcome ? Status() : outcome.error();
}

/// The code of a row. WithSubsystems describes the parameters of `function`.
template <auto function>
constexpr HostRow::Code recordedCall{
    &rowKey<function>, [](const HostRow& row, const WorldImpl& impl, ArgumentReader& reader) {
        return repeatHostRow(row, WithSubsystems<HostCall, function>::run, impl, reader);
    }};

std::span<const HostRow> hostRows();
SceneInputs sceneInputsOf(const WorldImpl& impl);
/// Makes a recorded call again, through its HostRow or its row in a C table.
Status repeatInput(const WorldImpl& impl, const Value& input);

}  // namespace graft::host
