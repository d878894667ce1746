#include "abi/call_entry.hpp"

namespace graft::host {
namespace {

GraftStatus flowResult(Call call, FlowQueue& flow, std::uint32_t index, GraftFlowResult* result) {
    if (index >= flow.outcomes().size()) {
        return call.errors().fail(GRAFT_ERROR_ABSENT, "no further request has been carried out");
    }
    const FlowQueue::Outcome& outcome = flow.outcomes()[index];
    return call.answer("result", result,
                       {sizeof(GraftFlowResult), outcome.kind, abiText(outcome.name),
                        outcome.status, abiText(outcome.message)});
}

}  // namespace

constexpr CallTable<GraftFlowApi> flowTable({
    {"flow.request",
     entry<&GraftFlowApi::request, &FlowQueue::request, Access::command, Recorded::yes>},
    {"flow.result", entry<&GraftFlowApi::result, flowResult, Access::read, Recorded::no>},
});

}  // namespace graft::host
