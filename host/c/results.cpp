#include "results.hpp"

#include <graft/host/json.hpp>

#include <cstdlib>

namespace graft::c {

TextResult::TextResult(char** place) : place_(place) {
    if (place_ != nullptr) {
        *place_ = nullptr;
    }
}

void TextResult::give(std::string_view text) const {
    if (place_ == nullptr) {
        return;
    }
    auto* const copy = static_cast<char*>(std::malloc(text.size() + 1));
    if (copy == nullptr) {
        throw std::bad_alloc();
    }
    copy[text.copy(copy, text.size())] = '\0';
    *place_ = copy;
}

void TextResult::giveJson(const host::Value& value) const {
    if (place_ != nullptr) {
        give(host::toJson(value));
    }
}

GraftStatus TextResult::giveReport(const host::Report& report) const {
    using Outcome = host::Report::Outcome;
    if (place_ != nullptr && (report.outcome != Outcome::unchanged || !report)) {
        giveJson(toValue(report));
    }
    if (!report) {
        std::string causes;
        for (const host::Error& refusal : report.refusals) {
            causes.append(causes.empty() ? "" : "; ").append(refusal.message);
        }
        fail(report.refusals.front().code, causes);
    }
    return report.outcome == Outcome::deferred ? GRAFT_QUEUED : GRAFT_OK;
}

GraftHostEvents eventsOf(const host::FlowEvents& events) {
    return (events.wantsToQuit ? GraftHostEvents{GRAFT_HOST_WANTS_TO_QUIT} : 0) |
           (events.hasOpened ? GraftHostEvents{GRAFT_HOST_OPENED_A_SLOT} : 0);
}

}  // namespace graft::c

void graftHostFree(void* result) {
    std::free(result);
}
