// Both ends of the probe. The child tells each step before it takes it, as a line, and at last
// either `passed`, or `crashed` and the cause.
#include "modules/probe.hpp"

#include "bridge/registrar_api.hpp"
#include "platform/child.hpp"
#include "platform/library.hpp"
#include "platform/sentry.hpp"
#include "platform/text.hpp"

#include <graft/host/paths.hpp>

#include <cstdlib>

namespace graft::host {
namespace {

constexpr std::string_view passed = "\tpassed";
constexpr std::string_view crashed = "\tcrashed: ";

[[noreturn]] void endWith(std::string_view verdict, std::string_view cause = {}) {
    tellParent(concat(verdict, cause));
    std::_Exit(0);
}

/// This jumps out of the system's loader and the host's frames, but nothing runs afterwards.
template <class Step>
void takeStep(const Sentry& sentry, std::string_view name, Step step) {
    tellParent(concat("\n", name));
    Incident incident;
    if (sentry.run(incident, [&] { return statusOf(step); }) != GRAFT_OK) {
        endWith(crashed, incident.causeAndPlace());
    }
}

void serveAsProbe() {
    const std::optional<std::string> path = takeChildTask();
    if (!path) {
        return;
    }
    Guard guard({});
    Sentry sentry(guard, "the plugin");
    Result<Library> library = Error();
    takeStep(sentry, "a static initialiser", [&] { library = Library::open(pathFromUtf8(*path)); });
    if (!library) {
        endWith(passed);
    }
    takeStep(sentry, "its description", [&] {
        const Result<Description> description = describePlugin(library->entry(), sentry);
        if (!description && description.error().code == GRAFT_ERROR_FAULT) {
            endWith(crashed, description.error().message);
        }
        if (description && description->staysMapped) {
            endWith(passed);
        }
    });
    takeStep(sentry, "a static destructor", [&] { library = Error(); });
    endWith(passed);
}

struct Takeover {
    Takeover() { serveAsProbe(); }
};

// It comes before the program's own static initialisers.
#ifdef _MSC_VER
#pragma warning(disable : 4073)
#pragma init_seg(lib)
#endif
[[gnu::init_priority(101)]] const Takeover takeover;

/// Such as what `std::terminate` says of an exception.
std::string lastWordsIn(std::string_view printed) {
    constexpr std::size_t longest = 300;
    std::string words;
    for (const char letter : printed.substr(printed.size() - std::min(printed.size(), longest))) {
        const bool isSpace = letter == ' ' || letter == '\n' || letter == '\r';
        words +=
            isSpace ? (words.empty() || words.ends_with(' ') ? "" : " ") : std::string(1, letter);
    }
    words.resize(words.size() - (words.ends_with(' ') ? 1 : 0));
    return words.empty() ? words : concat("; it printed: ", words);
}

}  // namespace

Result<bool> probe(const std::filesystem::path& library, double limit,
                   const std::atomic<bool>& cancelled) {
    const ChildResult child =
        runChild(utf8Of(library), std::chrono::duration<double>(limit), cancelled);
    const std::string_view told = child.told;
    if ((told.empty() && !child.timedOut) || told.ends_with(passed)) {
        return !told.empty();
    }
    const std::size_t verdict = told.find(crashed);
    const std::string_view steps = told.substr(0, verdict);
    const std::string_view step = steps.empty() ? "its start" : steps.substr(steps.rfind('\n') + 1);
    if (verdict != std::string_view::npos) {
        return failure(GRAFT_ERROR_FAULT, "crashed the probe process in ", step, ": ",
                       told.substr(verdict + crashed.size()), lastWordsIn(child.printed));
    }
    return child.timedOut ? failure(GRAFT_ERROR_FAULT, "hung the probe process in ", step,
                                    ", for more than ", limit, " s", lastWordsIn(child.printed))
                          : failure(GRAFT_ERROR_FAULT, "ended the probe process in ", step,
                                    ", with ", child.ending, lastWordsIn(child.printed));
}

}  // namespace graft::host
