#include "os/child.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace graft::host {
namespace {

std::string describeFailedStart(const ChildResult& child, std::chrono::duration<double> limit) {
    constexpr std::size_t longest = 300;
    std::string_view line = child.printed;
    line = line.substr(0, line.find_last_not_of(" \r\n") + 1);
    line = line.substr(line.rfind('\n') + 1, longest);
    return concat(child.timedOut ? concat("the program did not start within ", limit.count(), " s")
                                 : concat("the program ended as it started, with ", child.ending),
                  line.empty() ? "" : "; it printed: ", line);
}

}  // namespace

ChildResult awaitChild(Process& child,
                       const std::function<ChildStage(std::string& messages)>& check,
                       std::chrono::duration<double> limit, const std::atomic<bool>& cancelled) {
    ChildResult result;
    auto start = std::chrono::steady_clock::now();
    for (ChildStage stage = ChildStage::starting;
         stage != ChildStage::abandoned && !result.timedOut && !child.hasEnded();) {
        child.read(result.printed);
        if (const ChildStage next = check(result.messages); std::exchange(stage, next) != next) {
            start = std::chrono::steady_clock::now();
        }
        for (std::string* text : {&result.printed, &result.messages}) {
            text->erase(0, text->size() - std::min(text->size(), ChildResult::leastKept));
        }
        result.timedOut = cancelled || std::chrono::steady_clock::now() - start > limit;
    }
    result.timedOut = result.timedOut && !child.hasEnded();
    // On Windows, the copy that the child has open cannot be deleted until the child is gone.
    child.stop(true);
    result.ending = child.finish(result.printed);
    if (check(result.messages) != ChildStage::working) {
        result.whyNotStarted = describeFailedStart(result, limit);
    }
    return result;
}

}  // namespace graft::host
