#include "abi/call_entry.hpp"

namespace graft::host {
namespace {

GraftStatus findService(Call call, Invoker& invoker, GraftId name, std::uint32_t version,
                        std::uint32_t tableSize, const void** table, GraftWorld** provider) {
    if (table == nullptr || provider == nullptr) {
        return call.isNull(table == nullptr ? "table" : "provider");
    }
    const ServiceEntry* found = call.storage().catalog().findService(name);
    if (found == nullptr) {
        return call.errors().fail(GRAFT_ERROR_UNKNOWN_SERVICE);
    }
    const ServiceDescription& service = *found->description;
    Context& owner = *invoker.contexts()[found->owner];
    if (!owner.loaded || owner.build->isSuspended()) {
        return call.errors().fail(
            GRAFT_ERROR_UNKNOWN_SERVICE, "the provider of ", service.name,
            owner.build->isSuspended() ? " is suspended" : " is arriving or leaving");
    }
    if (service.version < version || service.table.size() < tableSize) {
        return call.logMistake(
            call.errors().fail(GRAFT_ERROR_DEPENDENCY, "version ", version, " of the service ",
                               service.name, " (", tableSize, " bytes) is needed, but version ",
                               service.version, " (", service.table.size(), " bytes) is offered"));
    }
    if (!service.threadSafe && !call.gate().onGameThread()) {
        return refuseThread(call);
    }
    *table = service.table.data();
    *provider = &owner;
    return GRAFT_OK;
}

GraftStatus serviceFault(Call call, Invoker& invoker, GraftText message) {
    const Site site{"a service"};
    if (CommandBuffer* commands = call.commands()) {
        commands->noteReason(view(message));
        commands->recordFault(call.context(), site, notedException());
        return GRAFT_QUEUED;
    }
    if (!call.gate().onGameThread()) {
        return GRAFT_ERROR_WRONG_THREAD;
    }
    invoker.noteReason(view(message));
    invoker.suspend(call.context(), site, notedException());
    return GRAFT_OK;
}

}  // namespace

constexpr CallTable<GraftServicesApi> servicesTable({
    {"services.find", entry<&GraftServicesApi::find, findService, Access::shared, Recorded::no>},
    {"services.fault", entry<&GraftServicesApi::fault, serviceFault, Access::shared, Recorded::no>},
});

}  // namespace graft::host
