#include "modules/installation.hpp"

#include "bridge/world_api.hpp"

#include <algorithm>

namespace graft::host {

Installation::Installation(Environment& environment) : environment_(&environment) {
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

void Installation::resume(Module& module) {
    module.build().setSuspended(false);
    module.build().fault.reset();
    for (const std::unique_ptr<Dispatcher>& world : worlds_) {
        world->scheduleCatchUp();
        world->activatePlugins();
    }
}

bool Installation::isBusy() const {
    return environment_->gate.isBusy() ||
           std::any_of(worlds_.begin(), worlds_.end(),
                       [](const auto& world) { return world->invoker().inCallback(); });
}

}  // namespace graft::host
