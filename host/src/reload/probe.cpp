// Both ends of the probe. The child writes a line before each step that it takes. At the end it
// writes either `passed`, or `crashed` and the cause.
#include "reload/probe.hpp"

#include "abi/registrar_api.hpp"
#include "base/text.hpp"
#include "guard/holders.hpp"
#include "guard/plugin_guard.hpp"
#include "os/child.hpp"
#include "os/library.hpp"

#include <graft/host/paths.hpp>

#include <cstdlib>
#include <iomanip>
#include <list>
#include <sstream>

namespace graft::host {
namespace {

constexpr std::string_view passed = "\tpassed";
constexpr std::string_view crashed = "\tcrashed: ";
constexpr std::string_view preparation = "opening the other builds";
constexpr std::string_view initialisation = "a static initialiser";
constexpr std::string_view destruction = "a static destructor";

/// A task is a list of these letters, each with a quoted text. The last three open the files that
/// the letters before them have named.
enum Instruction : char {
    thirdPartyLibrary = 't',
    libraryFile = 'f',
    openRunning = 'r',
    openRetired = 'd',
    openNew = 'n'
};

void addInstructions(std::ostream& task, const BuildFile& build, Instruction opening) {
    for (const std::string& name : build.links.thirdParty) {
        task << char{thirdPartyLibrary} << std::quoted(name);
    }
    for (const std::filesystem::path& file : build.files()) {
        task << char{libraryFile} << std::quoted(utf8Of(file));
    }
    task << char{opening} << std::quoted("");
}

[[noreturn]] void exitWith(std::string_view verdict, std::string_view cause = {}) {
    sendToParent(concat(verdict, cause));
    std::_Exit(0);
}

/// The child's side. Nothing that it opens is ever closed.
class ProbeChild {
public:
    [[noreturn]] void carryOut(const std::string& task) {
        std::istringstream instructions(task);
        char instruction = 0;
        for (std::string text;
             instructions >> instruction >> std::quoted(text) && instruction != openNew;) {
            if (instruction == thirdPartyLibrary) {
                thirdParty_.push_back(text);
            } else if (instruction == libraryFile) {
                files_.push_back(pathFromUtf8(text));
            } else {
                takeStep(preparation, [&] { openOther(instruction == openRetired); });
            }
        }
        tryPlugin();
        exitWith(passed);
    }

private:
    /// This jumps out of the system's loader and the host's frames, but nothing runs afterwards.
    template <class Step>
    void takeStep(std::string_view name, Step step) {
        sendToParent(concat("\n", name));
        Incident incident;
        if (pluginGuard_.run(incident, [&] { return statusOf(step); }) != GRAFT_OK) {
            exitWith(crashed, incident.causeAndPlace());
        }
    }

    /// Gives the plugin, or null.
    const Library* open(bool isNew) {
        const Result<std::vector<Library>> libraries =
            Library::open(std::exchange(files_, {}), std::exchange(thirdParty_, {}));
        if (!libraries && libraries.error().code == GRAFT_ERROR_EXCEPTION) {
            exitWith(crashed, libraries.error().message);
        }
        if (!libraries) {
            return nullptr;
        }
        for (const Library& library : *libraries) {
            if (initialised_.insert(library.image().whole.begin).second) {
                if (isNew) {
                    sendToParent(&library == &libraries->back()
                                     ? concat("\n", initialisation)
                                     : concat("\n", initialisation, " of ",
                                              utf8Of(library.image().file.filename())));
                }
                opened_.emplace_back(library).initialise();
            }
        }
        return libraries->back().entry() != nullptr ? &opened_.emplace_back(libraries->back())
                                                    : nullptr;
    }

    void openOther(bool isRetired) {
        if (const Library* const plugin = open(false)) {
            (void)describePlugin(plugin->entry(), pluginGuard_);
            if (isRetired) {
                plugin->destroyStatics();
            }
        }
    }

    void tryPlugin() {
        const Library* plugin = nullptr;
        takeStep(initialisation, [&] { plugin = open(true); });
        if (plugin == nullptr) {
            return;
        }
        bool keepsStatics = false;
        takeStep("its description", [&] {
            const Result<Description> description = describePlugin(plugin->entry(), pluginGuard_);
            if (!description && description.error().code == GRAFT_ERROR_FAULT) {
                exitWith(crashed, description.error().message);
            }
            keepsStatics = description && description->staysMapped;
        });
        HolderSearch({&plugin->image()}, nullptr, [&](auto&&...) {
            keepsStatics = true;
        }).searchThreads();
        if (!keepsStatics) {
            takeStep(destruction, [&] { plugin->destroyStatics(); });
        }
    }

    FaultGuard guard_{{}};
    PluginGuard pluginGuard_{guard_, "the plugin"};
    std::vector<std::string> thirdParty_;
    std::vector<std::filesystem::path> files_;
    std::list<Library> opened_;
    std::set<std::uintptr_t> initialised_;
};

void serveAsProbe(const std::string& task) {
    ProbeChild().carryOut(task);
}

struct ProbeEntryPoint {
    ProbeEntryPoint() { serveIfChild(serveAsProbe); }
};

// This runs before the program's own static initialisers.
#ifdef _MSC_VER
#pragma warning(disable : 4073)
#pragma init_seg(lib)
#endif
[[gnu::init_priority(101)]] const ProbeEntryPoint probeEntryPoint;

/// The end of the child's output, such as what `std::terminate` says of an exception.
std::string lastOutputIn(std::string_view printed) {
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

struct ProbeRun {
    /// The step in which the probe failed.
    std::string step;
    Result<std::string> outcome;
};

ProbeRun runProbe(const BuildFile& plugin, std::span<const BuildFilePtr> others, double limit,
                  const std::atomic<bool>& cancelled) {
    std::ostringstream task;
    for (const BuildFilePtr& other : others) {
        const bool hasStatics = other->state != BuildFile::State::retiredWithoutStatics;
        addInstructions(task, *other, hasStatics ? openRunning : openRetired);
    }
    addInstructions(task, plugin, openNew);
    const ChildResult child = runChild(task.str(), std::chrono::duration<double>(limit), cancelled);
    const std::string_view messages = child.messages;
    if ((!child.whyNotStarted.empty() && !child.timedOut) || messages.ends_with(passed)) {
        return {{}, child.whyNotStarted};
    }
    const std::size_t verdict = messages.find(crashed);
    const std::string_view steps = messages.substr(0, verdict);
    const std::string step(steps.empty() ? "its start" : steps.substr(steps.rfind('\n') + 1));
    const std::string what =
        verdict != std::string_view::npos ? concat("crashed the probe process in ", step, ": ",
                                                   messages.substr(verdict + crashed.size()))
        : child.timedOut
            ? concat("hung the probe process in ", step, ", for more than ", limit, " s")
            : concat("ended the probe process in ", step, ", with ", child.ending);
    return {step, failure(GRAFT_ERROR_FAULT, what, lastOutputIn(child.printed))};
}

}  // namespace

Result<std::string> probe(const BuildFile& plugin, std::span<const BuildFilePtr> others,
                          double limit, const std::atomic<bool>& cancelled) {
    const ProbeRun beside = runProbe(plugin, others, limit, cancelled);
    if (beside.outcome || others.empty() || cancelled) {
        return beside.outcome;
    }
    // A failure in the other builds is not this plugin's. Nor does one in a destructor count, since
    // the destructors will run without those builds.
    const ProbeRun alone = runProbe(plugin, {}, limit, cancelled);
    if (!alone.outcome || beside.step == preparation || beside.step == destruction) {
        return alone.outcome;
    }
    return failure(GRAFT_ERROR_FAULT,
                   "starts alone, but not beside the builds that are in memory: it ",
                   beside.outcome.error().message, ". ", overlapAdvice);
}

}  // namespace graft::host
