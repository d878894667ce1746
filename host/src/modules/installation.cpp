#include "modules/installation.hpp"

#include "bridge/world_api.hpp"
#include "modules/transaction.hpp"

#include <algorithm>

namespace graft::host {

Installation::Installation(Environment& environment, CandidateMaker& maker)
    : environment_(&environment), maker_(&maker) {
    engineBuild_.setName(engine_.name);
    engineBuild_.isEngine = true;
}

Installation::~Installation() {
    worlds_.clear();
    catalog_.reset();
    while (!modules_.empty()) {
        modules_.pop_back();
    }
}

Module* Installation::find(std::string_view name) const {
    const auto found = std::find_if(modules_.begin(), modules_.end(),
                                    [&](const auto& module) { return module->name() == name; });
    return found != modules_.end() ? found->get() : nullptr;
}

Module* Installation::findByFile(const std::filesystem::path& path) const {
    const auto found = std::find_if(modules_.begin(), modules_.end(), [&](const auto& module) {
        return module->file() != nullptr && module->file()->origin == path;
    });
    return found != modules_.end() ? found->get() : nullptr;
}

std::vector<PluginStatus> Installation::statuses() const {
    std::vector<PluginStatus> statuses;
    for (const std::unique_ptr<Module>& module : modules_) {
        statuses.push_back(history_.at(module->name()));
        statuses.back().state =
            module->build().isSuspended() ? PluginState::suspended : PluginState::loaded;
        statuses.back().fault = module->build().fault;
        statuses.back().inexact = module->description().inexact;
    }
    for (const auto& [name, status] : history_) {
        if (find(name) == nullptr) {
            statuses.push_back(status);
        }
    }
    return statuses;
}

std::uint64_t Installation::countBuilds() const {
    std::uint64_t count = 0;
    for (const auto& [name, status] : history_) {
        count += status.generation;
    }
    return count;
}

Dispatcher& Installation::addWorld() {
    Dispatcher& world =
        *worlds_.emplace_back(std::make_unique<Dispatcher>(*environment_, *catalog_, worldApi()));

    world.residents().admitEngine(engineBuild_, engineEntry_);
    std::vector<Build*> builds;
    for (const std::unique_ptr<Module>& module : modules_) {
        builds.push_back(&module->build());
    }
    Residents::Contexts contexts = world.residents().prepare(builds);
    world.residents().commit(contexts);
    return world;
}

void Installation::replaceWorld(Dispatcher*& world, std::unique_ptr<Dispatcher> restored) {
    Dispatcher* const next = restored.get();
    Residents::Contexts contexts = world->residents().moveOut();
    restored->observers().takeOver(world->observers());
    std::ranges::find(worlds_, world, &std::unique_ptr<Dispatcher>::get)->swap(restored);
    world = next;
    restored.reset();
    world->residents().moveIn(std::move(contexts));
}

void Installation::endWorld(Dispatcher& world) {
    world.end();
    std::erase_if(worlds_, [&](const auto& each) { return each.get() == &world; });
}

Report Installation::resume(Module& module) {
    const bool isCopy = module.file() != nullptr && module.file()->copy;
    return isCopy ? resumeOnCopy(module) : resumeInPlace(module);
}

Report Installation::resumeOnCopy(const Module& module) {
    Report report;
    Objection objection;
    if (const Result<CandidatePtr> copy = maker_->copyAgain(*module.file())) {
        Arrival arrival{*copy};
        Transaction transaction(*this, {&arrival, 1}, {}, Loss::refuse);
        objection = transaction.run();
        report = objection ? Report() : transaction.takeReport();
    } else {
        objection = Refusal{copy.error(), {}};
    }
    if (objection) {
        report.outcome = Report::Outcome::refused;
        report.refusals.push_back(
            {within(objection->error, module.name(), " cannot be resumed: ")});
    }
    for (Report::PluginChange& change : report.plugins) {
        change.action = Report::PluginChange::Action::resumed;
    }
    return report;
}

Report Installation::resumeInPlace(Module& module) {
    const PluginStatus& status = history_.at(module.name());
    Report report;
    report.outcome = Report::Outcome::applied;
    report.plugins.push_back(
        {Report::PluginChange::Action::resumed, status.name, status.version, status.generation});
    const Raised busy = environment_->gate.occupy();
    const Faults::Recording recording(environment_->faults, report.faults);
    module.build().setSuspended(false);
    module.build().fault.reset();
    // By index, since an engine's callback may add a World. As in a reload, it leaves all Worlds
    // before it enters any.
    const std::size_t count = worlds_.size();
    for (std::size_t i = 0; i < count; ++i) {
        worlds_[i]->residents().restart(module.build());
    }
    for (std::size_t i = 0; i < count; ++i) {
        worlds_[i]->scheduleCatchUp();
        worlds_[i]->activatePlugins();
    }
    return report;
}

bool Installation::isBusy() const {
    return environment_->gate.isBusy() ||
           std::any_of(worlds_.begin(), worlds_.end(),
                       [](const auto& world) { return world->invoker().inCallback(); });
}

}  // namespace graft::host
