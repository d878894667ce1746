#include "events/flow.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// The name becomes a part of a file's, on systems that ignore case too.
Status checkSlotName(std::string_view name) {
    constexpr std::size_t longest = 64;
    if (name.empty() || name.size() > longest ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") !=
            std::string_view::npos) {
        return failure(GRAFT_ERROR_INVALID_ARGUMENT, "\"", name.substr(0, longest + 1),
                       "\" is no save slot's name, which has from 1 to ", longest,
                       R"( of the characters a-z, 0-9, "-" and "_")");
    }
    return {};
}

Status checkFlowRequest(GraftFlowKind kind, std::string_view name) {
    if (kind >= flowKindNames.size()) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "there is no kind of request ", kind);
    }
    if (kind == GRAFT_FLOW_QUIT) {
        return name.empty() ? Status()
                            : failure(GRAFT_ERROR_INVALID_ARGUMENT, "quitting takes no name");
    }
    return kind <= GRAFT_FLOW_SWITCH_SCENE ? checkAssetName(name) : checkSlotName(name);
}

}  // namespace

GraftStatus FlowQueue::request(GraftFlowKind kind, std::string_view name) {
    if (const Status status = checkFlowRequest(kind, name); !status) {
        return errors_->fail(status.error());
    }
    // A trigger asks for each collider that enters it, and means one switch.
    if (kind != GRAFT_FLOW_LOAD_SCENE && !requests_.empty() && requests_.back().kind == kind &&
        requests_.back().name == name) {
        return GRAFT_QUEUED;
    }
    if (requests_.size() >= limit) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "at most ", limit, " requests can wait");
    }
    requests_.push_back({kind, std::string(name), invoker_->inFrame()});
    return GRAFT_QUEUED;
}

bool FlowQueue::take(GraftFlowKind kind, std::string_view name) {
    const auto found = std::ranges::find_if(
        requests_, [&](const Request& each) { return each.kind == kind && each.name == name; });
    if (found == requests_.end()) {
        return false;
    }
    requests_.erase(found);
    return true;
}

void FlowQueue::addOutcome(const Request& request, const Status& status) {
    outcomes_.push_back({request.kind, request.name, status ? GRAFT_OK : status.error().code,
                         status ? "" : status.error().message});
    if (!status && request.kind != GRAFT_FLOW_FIND_SLOT &&
        get<Clock>().replaying() != Replaying::silently) {
        warn(concat(flowKindNames[request.kind], " ", request.name,
                    " has failed: ", status.error().message));
    }
}

void FlowQueue::copyState(StateCopier& copier) {
    copier.copy(requests_, outcomes_);
}

void FlowQueue::save(StateWriter& writer) const {
    writer.put("flowRequests", writer.list(requests_, [](const Request& each) {
        return Value::Object{{"kind", choiceOf(flowKindNames, each.kind)},
                             {"name", each.name},
                             {"madeInFrame", each.madeInFrame}};
    }));
    writer.put("flowOutcomes", writer.list(outcomes_, [&](const Outcome& each) {
        // A message may have a path in it.
        return Value::Object{{"kind", choiceOf(flowKindNames, each.kind)},
                             {"name", each.name},
                             {"failure", -std::int64_t{each.status}},
                             {"message", writer.isSaving() ? each.message : ""}};
    }));
}

void FlowQueue::restore(StateReader& /*reader*/, Node root) {
    const auto kindOf = [](Node saved) {
        return static_cast<GraftFlowKind>(readChoice(saved.need("kind"), flowKindNames));
    };
    root["flowRequests"].forEach([&](Node saved) {
        saved.allow({"kind", "name", "madeInFrame"});
        requests_.push_back({kindOf(saved), readText(saved["name"]), saved["madeInFrame"].flag()});
        saved.check(checkFlowRequest(requests_.back().kind, requests_.back().name));
        if (requests_.size() > limit) {
            saved.fail(GRAFT_ERROR_OVER_LIMIT, "at most ", limit, " requests can wait");
        }
    });
    root["flowOutcomes"].forEach([&](Node saved) {
        saved.allow({"kind", "name", "failure", "message"});
        outcomes_.push_back({kindOf(saved), readText(saved["name"]),
                             -static_cast<GraftStatus>(saved["failure"].count(INT32_MAX)),
                             readText(saved["message"])});
    });
}

}  // namespace graft::host
