#include "reload/loader.hpp"

#include "base/reports.hpp"
#include "base/text.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <utility>

namespace graft::host {
namespace {

using Need = NewBuild::Need;

/// The build to leave out because of a refusal, or the end if the refusal is final.
std::vector<NewBuild>::iterator findBuildToDrop(std::vector<NewBuild>& builds,
                                                const Refusal& refusal) {
    for (const Need need : {Need::retried, Need::optional}) {
        for (const std::string& blamed : refusal.plugins) {
            const auto found = std::ranges::find_if(builds, [&](const NewBuild& newBuild) {
                return newBuild.need == need &&
                       ((newBuild.file && utf8Of(newBuild.file->origin) == blamed) ||
                        (newBuild.module && newBuild.module->name() == blamed));
            });
            if (found != builds.end()) {
                return found;
            }
        }
    }
    return builds.end();
}

bool needsAny(const Module& module, const std::vector<Module*>& others) {
    return std::ranges::any_of(module.description().dependencies, [&](const auto& dependency) {
        return !dependency.optional &&
               std::ranges::count(others, dependency.name, &Module::name) != 0;
    });
}

/// The plugins that the staged builds require, other than those builds themselves.
std::set<std::string> neededBy(std::span<const NewBuild> builds) {
    std::set<std::string> names;
    for (const NewBuild& newBuild : builds) {
        for (const DependencyDescription& dependency :
             newBuild.module ? std::span(newBuild.module->description().dependencies)
                             : std::span<const DependencyDescription>()) {
            if (!dependency.optional) {
                names.insert(dependency.name);
            }
        }
    }
    for (const NewBuild& newBuild : builds) {
        names.erase(newBuild.module ? newBuild.module->name() : "");
    }
    return names;
}

/// Whether the refusal only waits for builds that this request has already refused.
bool onlyWaitsForRefused(std::vector<Report::Refusal> earlier,
                         std::span<const Report::Refusal> more, const Refusal& refusal) {
    earlier.insert(earlier.end(), more.begin(), more.end());
    return !refusal.waitingFor.empty() &&
           std::ranges::all_of(refusal.waitingFor, [&](const std::string& name) {
               return std::ranges::any_of(earlier, [&](const Report::Refusal& each) {
                   return std::ranges::count(each.runningOn, name) > 0;
               });
           });
}

std::string messageFor(const Report::Refusal& refusal) {
    return concat(refusal.waitingFor.empty() ? "refused: " : "waiting: ", refusal.message,
                  refusal.runningOn.empty()
                      ? ""
                      : concat(". The old ", join(refusal.runningOn, " and "),
                               refusal.runningOn.size() == 1 ? " runs on" : " run on"));
}

}  // namespace

Report Loader::loadDirectories(std::span<const std::filesystem::path> directories) {
    const Status status = discovery_->addDirectories(directories);
    return status ? attempt(discovery_->scan(Need::optional)) : refuse(status.error());
}

Report Loader::load(std::string_view plugin, Loss loss) {
    const Result<std::filesystem::path> path = discovery_->locate(plugin);
    if (!path) {
        return refuse(path.error());
    }
    if (const Module* loaded = plugins_->findByFile(*path)) {
        return refuse(
            failure(GRAFT_ERROR_DUPLICATE, loaded->name(), " is loaded already; use reload"));
    }
    const Result<BuildFilePtr> file = discovery_->take(*path);
    if (!file) {
        return refuse(file.error());
    }
    ReadyBuilds ready;
    ready.builds.push_back({*file});
    return attempt(std::move(ready), loss);
}

Report Loader::link(std::vector<Result<std::unique_ptr<Module>>> modules) {
    ReadyBuilds ready;
    for (Result<std::unique_ptr<Module>>& module : modules) {
        if (!module) {
            return refuse(module.error());
        }
        ready.builds.push_back({nullptr, Need::required, std::move(*module)});
    }
    return attempt(std::move(ready));
}

Report Loader::reload(std::span<const std::string> plugins, Loss loss) {
    ReadyBuilds ready = plugins.empty() ? discovery_->scan(Need::required) : ReadyBuilds();
    for (const std::string& plugin : plugins) {
        const Result<Module*> module = running(plugin);
        const Result<std::filesystem::path> path =
            module ? discovery_->locate(plugin) : module.error();
        const Result<BuildFilePtr> file = path ? discovery_->take(*path) : path.error();
        if (!file) {
            ready.failures.push_back(
                {file.error(), module ? std::vector{plugin} : std::vector<std::string>()});
        } else if (&plugin == &*std::find(plugins.begin(), plugins.end(), plugin)) {
            ready.builds.push_back({*file});
        }
    }
    if (!ready.failures.empty()) {
        discovery_->keepWaiting(ready.builds);
        ready.builds.clear();
    }
    if (const std::string library = discovery_->heldLibraryOf(ready);
        !library.empty() && loss == Loss::refuse) {
        return refuse(
            failure(GRAFT_ERROR_INCOMPLETE_FILE, library,
                    " has changed, but the build is running or has failed, so its plugins may "
                    "not fit it; finish the build, or force the reload"));
    }
    return attempt(std::move(ready), loss);
}

Report Loader::unload(std::string_view plugin, bool cascade) {
    const Result<Module*> module = running(plugin);
    if (!module) {
        return refuse(module.error());
    }
    std::vector<Module*> leaving{*module};
    std::vector<std::string> dependents;
    for (const std::unique_ptr<Module>& other : plugins_->modules()) {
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
    return (*module)->build().isSuspended() ? logged(plugins_->resume(plugin)) : Report();
}

Report Loader::loadStandard(const std::set<std::string>& names) {
    ReadyBuilds ready;
    addStandard(names, ready);
    return attempt(std::move(ready));
}

bool Loader::addStandard(const std::set<std::string>& names, ReadyBuilds& ready) {
    const std::size_t before = ready.builds.size();
    for (const auto& [name, path] : discovery_->unloadedStandardPlugins()) {
        if (!names.contains(name) || !ready.triedStandard.insert(name).second) {
            continue;
        }
        if (const Result<BuildFilePtr> file = discovery_->take(path)) {
            ready.builds.push_back({*file, Need::optional});
        } else {
            ready.failures.push_back({file.error()});
        }
    }
    return ready.builds.size() != before;
}

Result<Module*> Loader::running(std::string_view plugin) const {
    if (Module* module = plugins_->find(plugin)) {
        return module;
    }
    if (plugins_->hasEverRun(std::string(plugin))) {
        return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, plugin, " has been unloaded; use load");
    }
    std::vector<std::string> names;
    for (const std::unique_ptr<Module>& module : plugins_->modules()) {
        names.push_back(module->name());
    }
    return failure(GRAFT_ERROR_UNKNOWN_PLUGIN, "no plugin \"", plugin, "\" is loaded",
                   suggestion(plugin, names));
}

Report Loader::attempt(ReadyBuilds ready, Loss loss, const std::vector<Module*>& leaving) {
    discovery_->addLibraryUsers(ready);
    std::vector<NewBuild>& builds = ready.builds;
    std::vector<Report::Refusal> refusals;
    bool isWorthReporting = false;
    Report report;
    while (!builds.empty() || !leaving.empty()) {
        std::optional<Refusal> refusal;
        {
            Transaction transaction(*plugins_, builds, leaving, loss);
            refusal = transaction.run();
            if (!refusal) {
                report = transaction.takeReport();
                break;
            }
            report.steps = transaction.takeReport().steps;
        }
        if (refusal->error.code == GRAFT_ERROR_DEPENDENCY && addStandard(neededBy(builds), ready)) {
            continue;
        }
        const auto dropped = findBuildToDrop(builds, *refusal);
        const bool isFinal = dropped == builds.end();
        const std::span<const NewBuild> refused =
            isFinal ? std::span(builds) : std::span(&*dropped, 1);
        if (!onlyWaitsForRefused(ready.failures, refusals, *refusal)) {
            refusals.push_back({refusal->error, runningOn(refused), refusal->waitingFor});
        }
        isWorthReporting = isWorthReporting || isFinal || dropped->need != Need::retried;
        // A build that cannot even be staged has nothing to wait for.
        if (isFinal || dropped->module) {
            discovery_->keepWaiting(refused);
        }
        if (isFinal) {
            break;
        }
        builds.erase(dropped);
    }
    report.refusals = std::move(ready.failures);
    report.refusals.insert(report.refusals.end(), refusals.begin(),
                           isWorthReporting ? refusals.end() : refusals.begin());
    return logged(std::move(report));
}

std::vector<std::string> Loader::runningOn(std::span<const NewBuild> builds) const {
    std::vector<std::string> names;
    for (const NewBuild& newBuild : builds) {
        if (const Module* old =
                newBuild.file ? plugins_->findByFile(newBuild.file->origin) : nullptr) {
            names.push_back(old->name());
        }
    }
    return names;
}

Report Loader::refuse(Error error) {
    return logged(refusedFor(std::move(error)));
}

// The plugins that share a changed header arrive one by one, and each waits for the rest. That is
// said once, and again only if a build arrives that nobody was waiting for.
void Loader::logRefusals(std::span<const Report::Refusal> refusals) {
    const Wait before = std::exchange(wait_, {});
    const auto isOf = [](const std::set<std::string>& names) {
        return [&names](const std::string& name) { return names.contains(name); };
    };
    const bool hasAwaitedArrived = std::ranges::any_of(refusals, [&](const auto& refusal) {
        return std::ranges::any_of(refusal.runningOn, [&](const std::string& name) {
            return before.involved.contains(name) && !before.arrived.contains(name);
        });
    });
    for (const Report::Refusal& refusal : refusals) {
        if (refusal.waitingFor.empty()) {
            plugins_->logger().write(LogLevel::error, messageFor(refusal));
            continue;
        }
        const bool isSaid = std::ranges::all_of(
            refusal.waitingFor, isOf(hasAwaitedArrived ? before.involved : wait_.involved));
        if (!isSaid) {
            plugins_->logger().write(LogLevel::warning, messageFor(refusal));
        }
        wait_.arrived.insert(refusal.runningOn.begin(), refusal.runningOn.end());
        wait_.involved.insert(refusal.runningOn.begin(), refusal.runningOn.end());
        wait_.involved.insert(refusal.waitingFor.begin(), refusal.waitingFor.end());
    }
}

Report Loader::logged(Report report) noexcept {
    if (report.outcome != Report::Outcome::applied && report) {
        return {};
    }
    report.outcome =
        report.outcome == Report::Outcome::applied ? report.outcome : Report::Outcome::refused;
    try {
        last_ = report;
        logRefusals(report.refusals);
        if (report.outcome == Report::Outcome::applied) {
            plugins_->logger().write(LogLevel::info, summarise(report));
        }
        for (const std::string& warning : report.warnings) {
            plugins_->logger().write(LogLevel::warning, warning);
        }
        plugins_->announce(report);
    } catch (const std::bad_alloc&) {
        // The caller still has to learn what happened.
    }
    return report;
}

}  // namespace graft::host
