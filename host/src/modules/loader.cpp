#include "modules/loader.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::host {
namespace {

using Stake = Arrival::Stake;

/// The arrival to leave out because of a refusal, or the end if the refusal is final.
std::vector<Arrival>::iterator findDispensable(std::vector<Arrival>& arrivals,
                                               const Refusal& refusal) {
    for (const Stake stake : {Stake::waiting, Stake::wanted}) {
        for (const std::string& culprit : refusal.plugins) {
            const auto found =
                std::find_if(arrivals.begin(), arrivals.end(), [&](const Arrival& arrival) {
                    return arrival.stake == stake &&
                           ((arrival.candidate && utf8Of(arrival.candidate->origin) == culprit) ||
                            (arrival.module && arrival.module->name() == culprit));
                });
            if (found != arrivals.end()) {
                return found;
            }
        }
    }
    return arrivals.end();
}

bool needsAny(const Module& module, const std::vector<Module*>& others) {
    const std::vector<DependencyDescription>& dependencies = module.description().dependencies;
    return std::any_of(dependencies.begin(), dependencies.end(), [&](const auto& dependency) {
        return !dependency.optional &&
               std::any_of(others.begin(), others.end(),
                           [&](const Module* other) { return other->name() == dependency.name; });
    });
}

/// What the arrivals that have described themselves depend on, and are not.
std::set<std::string> neededBy(std::span<const Arrival> arrivals) {
    std::set<std::string> names;
    for (const Arrival& arrival : arrivals) {
        for (const DependencyDescription& dependency :
             arrival.module ? std::span(arrival.module->description().dependencies)
                            : std::span<const DependencyDescription>()) {
            if (!dependency.optional) {
                names.insert(dependency.name);
            }
        }
    }
    for (const Arrival& arrival : arrivals) {
        names.erase(arrival.module ? arrival.module->name() : "");
    }
    return names;
}

/// Whether it only waits for builds that have just been turned away, which would be no news.
bool followsFrom(std::vector<Report::Refusal> earlier, std::span<const Report::Refusal> more,
                 const Refusal& refusal) {
    earlier.insert(earlier.end(), more.begin(), more.end());
    return !refusal.waitingFor.empty() &&
           std::ranges::all_of(refusal.waitingFor, [&](const std::string& name) {
               return std::ranges::any_of(earlier, [&](const Report::Refusal& each) {
                   return std::ranges::count(each.runningOn, name) > 0;
               });
           });
}

std::string wordsFor(const Report::Refusal& refusal) {
    return concat("refused: ", refusal.message,
                  refusal.runningOn.empty()
                      ? ""
                      : concat(". The old ", join(refusal.runningOn, " and "),
                               refusal.runningOn.size() == 1 ? " runs on" : " run on"));
}

}  // namespace

Report Loader::loadDirectories(std::span<const std::filesystem::path> directories) {
    const Status status = discovery_.addDirectories(directories);
    return status ? attempt(discovery_.scan(Stake::wanted)) : refuse(status.error());
}

Report Loader::applyWatched() {
    return attempt(discovery_.watched());
}

Report Loader::load(std::string_view plugin, Loss loss) {
    const Result<std::filesystem::path> path = discovery_.locate(plugin);
    if (!path) {
        return refuse(path.error());
    }
    if (const Module* loaded = installation_->findByFile(*path)) {
        return refuse(
            failure(GRAFT_ERROR_DUPLICATE, loaded->name(), " is loaded already; use reload"));
    }
    Result<Arrival> arrival = discovery_.take(*path);
    if (!arrival) {
        return refuse(arrival.error());
    }
    Intake intake;
    intake.arrivals.push_back(std::move(*arrival));
    return attempt(std::move(intake), loss);
}

Report Loader::link(std::vector<Result<std::unique_ptr<Module>>> modules) {
    Intake intake;
    for (Result<std::unique_ptr<Module>>& module : modules) {
        if (!module) {
            return refuse(module.error());
        }
        intake.arrivals.push_back({nullptr, Stake::required, std::move(*module)});
    }
    return attempt(std::move(intake));
}

Report Loader::reload(std::span<const std::string> plugins, Loss loss) {
    Intake intake = plugins.empty() ? discovery_.scan(Stake::required) : Intake();
    for (const std::string& plugin : plugins) {
        const Result<Module*> module = running(plugin);
        const Result<std::filesystem::path> path =
            module ? discovery_.locate(plugin) : module.error();
        Result<Arrival> arrival = path ? discovery_.take(*path) : path.error();
        if (!arrival) {
            intake.failures.push_back(
                {arrival.error(), module ? std::vector{plugin} : std::vector<std::string>()});
        } else if (&plugin == &*std::find(plugins.begin(), plugins.end(), plugin)) {
            intake.arrivals.push_back(std::move(*arrival));
        }
    }
    if (!intake.failures.empty()) {
        keepWaiting(intake.arrivals);
        intake.arrivals.clear();
    }
    return attempt(std::move(intake), loss);
}

Report Loader::unload(std::string_view plugin, bool cascade) {
    const Result<Module*> module = running(plugin);
    if (!module) {
        return refuse(module.error());
    }
    std::vector<Module*> leaving{*module};
    std::vector<std::string> dependents;
    for (const std::unique_ptr<Module>& other : installation_->modules()) {
        if (needsAny(*other, leaving)) {
            leaving.push_back(other.get());
            dependents.push_back(other->name());
        }
    }
    if (!cascade && !dependents.empty()) {
        return refuse(failure(GRAFT_ERROR_DEPENDENCY, plugin, " is needed by ",
                              join(dependents, ", "), "; unload them first, or ask for a cascade"));
    }
    return attempt({}, Loss::refuse, leaving);
}

Report Loader::resume(std::string_view plugin) {
    const Result<Module*> module = running(plugin);
    if (!module) {
        return refuse(module.error());
    }
    return (*module)->build().isSuspended() ? logged(installation_->resume(**module)) : Report();
}

bool Loader::isLacking(const std::set<std::string>& names) const {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return discovery_.standardFile(name).has_value(); });
}

Report Loader::supply(const std::set<std::string>& names) {
    Intake intake;
    addStandard(names, intake);
    return attempt(std::move(intake));
}

bool Loader::addStandard(const std::set<std::string>& names, Intake& intake) {
    const std::size_t before = intake.arrivals.size();
    for (const std::string& name : names) {
        const std::optional<std::filesystem::path> file = discovery_.standardFile(name);
        if (!file || !intake.tried.insert(name).second) {
            continue;
        }
        if (Result<Arrival> arrival = discovery_.take(*file)) {
            intake.arrivals.push_back({arrival->candidate, Stake::wanted});
        } else {
            intake.failures.push_back({arrival.error()});
        }
    }
    return intake.arrivals.size() != before;
}

Result<Module*> Loader::running(std::string_view plugin) const {
    if (Module* module = installation_->find(plugin)) {
        return module;
    }
    std::vector<std::string> names;
    for (const std::unique_ptr<Module>& module : installation_->modules()) {
        names.push_back(module->name());
    }
    for (const PluginStatus& status : installation_->statuses()) {
        if (status.name == plugin) {
            return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, plugin, " has been unloaded; use load");
        }
    }
    return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, "no plugin \"", plugin, "\" is loaded",
                   suggestion(plugin, names));
}

Report Loader::attempt(Intake intake, Loss loss, const std::vector<Module*>& leaving) {
    std::vector<Arrival>& arrivals = intake.arrivals;
    std::vector<Report::Refusal> refusals;
    bool isNews = false;
    Report report;
    while (!arrivals.empty() || !leaving.empty()) {
        Objection objection;
        {
            Transaction transaction(*installation_, arrivals, leaving, loss);
            objection = transaction.run();
            if (!objection) {
                report = transaction.takeReport();
                break;
            }
            report.steps = transaction.takeReport().steps;
        }
        if (objection->error.code == GRAFT_ERROR_DEPENDENCY &&
            addStandard(neededBy(arrivals), intake)) {
            continue;
        }
        const auto dispensable = findDispensable(arrivals, *objection);
        const bool isFinal = dispensable == arrivals.end();
        const std::span<const Arrival> turnedAway =
            isFinal ? std::span(arrivals) : std::span(&*dispensable, 1);
        if (!followsFrom(intake.failures, refusals, *objection)) {
            refusals.push_back({objection->error, runningOn(turnedAway), objection->waitingFor});
        }
        isNews = isNews || isFinal || dispensable->stake != Stake::waiting;
        if (isFinal ||
            dispensable->module) {  // One that cannot even be staged has nothing to wait for.
            keepWaiting(turnedAway);
        }
        if (isFinal) {
            break;
        }
        arrivals.erase(dispensable);
    }
    report.refusals = std::move(intake.failures);
    report.refusals.insert(report.refusals.end(), refusals.begin(),
                           isNews ? refusals.end() : refusals.begin());
    return logged(std::move(report));
}

std::vector<std::string> Loader::runningOn(std::span<const Arrival> arrivals) const {
    std::vector<std::string> names;
    for (const Arrival& arrival : arrivals) {
        if (const Module* old = arrival.candidate
                                    ? installation_->findByFile(arrival.candidate->origin)
                                    : nullptr) {
            names.push_back(old->name());
        }
    }
    return names;
}

void Loader::keepWaiting(std::span<const Arrival> arrivals) {
    for (const Arrival& arrival : arrivals) {
        if (arrival.candidate) {
            discovery_.keepWaiting(arrival.candidate);
        }
    }
}

Report Loader::refuse(Error error) {
    Report report;
    report.refusals.push_back({std::move(error)});
    return logged(std::move(report));
}

Report Loader::logged(Report report) noexcept {
    if (report.outcome != Report::Outcome::applied && report) {
        return {};
    }
    report.outcome =
        report.outcome == Report::Outcome::applied ? report.outcome : Report::Outcome::refused;
    try {
        last_ = report;
        for (const Report::Refusal& refusal : report.refusals) {
            installation_->logger().write(
                refusal.waitingFor.empty() ? LogLevel::error : LogLevel::warning,
                wordsFor(refusal));
        }
        if (report.outcome == Report::Outcome::applied) {
            installation_->logger().write(LogLevel::info, summarise(report));
        }
    } catch (const std::bad_alloc&) {
        // The caller still has to learn what happened.
    }
    return report;
}

}  // namespace graft::host
