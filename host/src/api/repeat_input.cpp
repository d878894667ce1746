#include "api/host_row.hpp"
#include "base/scope_exit.hpp"

namespace graft::host {
namespace {

Status overwriteCell(Cell cell, const Value& value) {
    return Decoder({.migrating = true})
        .decode(cell.schema(), cell.write(), value, cell.schema().name);
}

/// What the engine wrote through the address of a resource.
Status overwriteResource(Call call, TypeName resource, const Value& value) {
    const Result<TypeIndex> type = call.storage().catalog().usable(Role::resource, resource.name);
    const Cell cell = type ? call.storage().resource(*type) : Cell();
    return cell ? overwriteCell(cell, value)
                : failure(GRAFT_ERROR_ABSENT, "the World has no ", resource.name);
}

/// What a visitor wrote through a reference.
Status overwriteComponent(Call call, Value::Handle handle, TypeName component, const Value& value) {
    const Storage& storage = call.storage();
    const Result<TypeIndex> type = storage.catalog().usable(Role::component, component.name);
    const Cell cell = type && storage.actors().find(handle.actor) != nullptr
                          ? storage.find(handle.actor, *type)
                          : Cell();
    return cell ? overwriteCell(cell, value)
                : failure(GRAFT_ERROR_ABSENT, storage.label(handle.actor), " has no ",
                          component.name);
}

/// What a visitor did between frames. An input that fails does not stop the others.
Status repeatVisit(HostCall call, Queries& queries, VisitInputs inputs) {
    Status first;
    queries.runAsVisitor([&] {
        for (const Value& input : inputs.values) {
            const Status status = repeatInput(*call.impl, input);
            first = first && !status && !mayHaveChanged(status.error().code) ? status : first;
        }
    });
    return first;
}

/// Only a replay makes these calls. History and VisitJournal write their inputs.
constexpr auto replayOnlyRows = std::to_array<HostRow>({
    {"overwriteResource", Access::anywhere, recordedCall<overwriteResource>},
    {"overwrite", Access::anywhere, recordedCall<overwriteComponent>},
    {"visit", Access::anywhere, recordedCall<repeatVisit>},
});

const HostRow* findHostRow(std::string_view name) {
    for (const std::span<const HostRow> rows : {hostRows(), {replayOnlyRows}}) {
        if (const auto row = std::ranges::find(rows, name, &HostRow::name); row != rows.end()) {
            return &*row;
        }
    }
    return nullptr;
}

/// Records `input` as it is. The row's C entry would record it under its own name.
GraftStatus repeatAsRecorded(const CallRow& row, HostCall call, const Value& input,
                             ArgumentReader& reader) {
    Journal* const journal = call.journal();
    if (journal == nullptr) {
        return row.code.repeat(call.context(), reader);
    }
    journal->beforeInput();
    auto& active = call.impl->world().get<ActiveJournal>();
    const GraftStatus code = [&] {
        const ActiveJournal::Holder suspended = active.suspend();
        const ScopeExit resume([&] { active.restore(suspended); });
        return row.code.repeat(call.context(), reader);
    }();
    journal->afterInput(input, reader.succeeded() ? code : GRAFT_ERROR_BAD_VALUE);
    return code;
}

/// Names what a failed call of `host::World` was about. `again` is a new reader of its input.
Status statusOfAlias(const CallRow& row, HostCall call, GraftStatus code, ArgumentReader again) {
    again.next<std::string_view>();
    if (row.alias.subject == ErrorSubject::none) {
        return statusOfCall(call, code);
    }
    const auto actor = again.next<Value::Handle>();
    return row.alias.subject == ErrorSubject::actor
               ? statusOfCall(call, code, actor)
               : statusOfCall(call, code, actor, again.next<TypeName>());
}

}  // namespace

Status repeatInput(const WorldImpl& impl, const Value& input) {
    const Document document(input, "the input");
    Reading reading(document);
    const HostCall call(impl);
    const Catalog& catalog = call.storage().catalog();
    ArgumentReader reader(catalog, reading.root());
    const auto name = reader.next<std::string_view>();
    if (impl.world().invoker().inCallback() && (name == "reloadScene" || name == "saveScene")) {
        return failure(GRAFT_ERROR_WRONG_PHASE, name, " cannot be part of a visit");
    }
    const HostRow* const hostRow = findHostRow(name);
    const CallRow* const row = findRecordedRow(name);
    Status status;
    if (hostRow != nullptr) {
        status = hostRow->code.repeat(*hostRow, impl, reader);
    } else if (row == nullptr) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "this host does not know the input \"", name, "\"");
    } else if (name == row->name) {
        Context* const plugin =
            impl.world().get<PluginInstances>().find(reader.next<std::string_view>());
        status = statusOfCall(
            call, row->code.repeat(plugin != nullptr ? *plugin : call.context(), reader));
    } else {
        status = changing<Recorded::yes>(impl, [&] {
            const GraftStatus code = repeatAsRecorded(*row, call, input, reader);
            return statusOfAlias(*row, call, code, {catalog, reading.root()});
        });
    }
    const Status& outcome = reading.status() ? status : reading.status();
    return outcome || reader.wasRefusedWith(outcome.error().code)
               ? Status()
               : within(outcome.error(), name, ": ");
}

}  // namespace graft::host
