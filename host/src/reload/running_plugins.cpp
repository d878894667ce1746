#include "reload/running_plugins.hpp"

#include "abi/world_api.hpp"
#include "base/reports.hpp"
#include "reload/transaction.hpp"
#include "world/world_state.hpp"

#include <algorithm>
#include <set>

namespace graft::host {

RunningPlugins::RunningPlugins(Environment& environment, PluginReader& reader, CodeStore& codeStore)
    : environment_(&environment), reader_(&reader), codeStore_(&codeStore) {
    engineBuild_.setName(engine_.name);
    engineBuild_.isEngine = true;
    engineBuild_.setLinked();
}

RunningPlugins::~RunningPlugins() {
    worlds_.clear();
    spareCatalog_.reset();
    catalog_.reset();
    while (!modules_.empty()) {
        modules_.pop_back();
    }
}

Module* RunningPlugins::find(std::string_view name) const {
    const auto found = std::ranges::find(modules_, name, &Module::name);
    return found != modules_.end() ? found->get() : nullptr;
}

Module* RunningPlugins::findByFile(const std::filesystem::path& path) const {
    const std::size_t hash = hash_value(path);
    const auto found = std::ranges::find_if(modules_, [&](const auto& module) {
        return module->originHash() == hash && module->file() != nullptr &&
               module->file()->origin == path;
    });
    return found != modules_.end() ? found->get() : nullptr;
}

std::vector<PluginStatus> RunningPlugins::statuses() const {
    std::vector<PluginStatus> statuses;
    std::set<std::string_view> running;
    for (const std::unique_ptr<Module>& module : modules_) {
        running.insert(module->name());
        statuses.push_back(statuses_.at(module->name()));
        statuses.back().state =
            module->build().isSuspended() ? PluginState::suspended : PluginState::loaded;
        statuses.back().fault = module->build().fault;
        statuses.back().inexact = module->description().inexact;
    }
    for (const auto& [name, status] : statuses_) {
        if (!running.contains(name)) {
            statuses.push_back(status);
        }
    }
    return statuses;
}

bool RunningPlugins::wasUnloaded(const std::filesystem::path& path) const {
    return findByFile(path) == nullptr && std::ranges::any_of(statuses_, [&](const auto& each) {
               return each.second.file == path;
           });
}

std::vector<const BuildFile*> RunningPlugins::files() const {
    std::vector<const BuildFile*> files;
    for (const std::unique_ptr<Module>& module : modules_) {
        if (module->file() != nullptr) {
            files.push_back(module->file());
        }
    }
    return files;
}

std::unique_ptr<Catalog> RunningPlugins::takeSpareCatalog() {
    std::unique_ptr<Catalog> spare = std::move(spareCatalog_);
    if (!spare) {
        return std::make_unique<Catalog>(*catalog_);
    }
    // A save or a scene may have added entries meanwhile.
    if (spare->types().size() != catalog_->types().size() ||
        spare->archetypes().size() != catalog_->archetypes().size()) {
        spare->copyChanges(*catalog_, {});
    }
    return spare;
}

void RunningPlugins::keepAsSpare(std::unique_ptr<Catalog> catalog,
                                 const Catalog::Changes& changes) noexcept {
    try {
        catalog->copyChanges(*catalog_, changes);
        spareCatalog_ = std::move(catalog);
    } catch (const std::bad_alloc&) {
        // The next reload copies the whole catalog.
    }
}

const NameIndex& RunningPlugins::nameIndex() {
    return nameIndex_ ? *nameIndex_ : nameIndex_.emplace(*catalog_);
}

void RunningPlugins::updateNameIndex(const Catalog& before) noexcept {
    try {
        nameIndex_->follow(before, *catalog_);
    } catch (const std::bad_alloc&) {
        nameIndex_.reset();
    }
}

WorldState& RunningPlugins::addWorld() {
    WorldState& world = *worlds_.emplace_back(
        std::make_unique<WorldState>(*environment_, *catalog_, worldTables()));
    auto& instances = world.get<PluginInstances>();
    instances.addEngine(engineBuild_, engineEntry_);
    std::vector<Build*> builds;
    for (const std::unique_ptr<Module>& module : modules_) {
        builds.push_back(&module->build());
    }
    PluginInstances::Contexts contexts = instances.prepare(builds);
    instances.commit(contexts);
    return world;
}

void RunningPlugins::replaceWorld(WorldState*& world, std::unique_ptr<WorldState> restored) {
    WorldState* const next = restored.get();
    PluginInstances::Contexts contexts = world->get<PluginInstances>().releaseContexts();
    restored->get<Observers>().takeOver(world->get<Observers>());
    std::ranges::find(worlds_, world, &std::unique_ptr<WorldState>::get)->swap(restored);
    world = next;
    restored.reset();
    world->get<PluginInstances>().adoptContexts(std::move(contexts));
}

void RunningPlugins::endWorld(WorldState& world) {
    world.end();
    std::erase_if(worlds_, [&](const auto& each) { return each.get() == &world; });
}

BuildSet RunningPlugins::buildSet() const {
    BuildSet builds{.assets = environment_->assets.contents()};
    for (const std::unique_ptr<Module>& module : modules_) {
        const Description& plugin = module->description();
        const BuildFilePtr& file = module->sharedFile();
        builds.plugins.push_back({plugin.name, file, file ? file->digest : 0, file && file->copy,
                                  module->build().isSuspended()});
        builds.isInexact = builds.isInexact || plugin.inexact;
        builds.canRunTwice = builds.canRunTwice && !plugin.staysMapped &&
                             (plugin.linked || builds.plugins.back().hasPrivateCopy);
    }
    return builds;
}

bool RunningPlugins::isRunning(const BuildSet& builds) const {
    const auto isSame = [](const BuildSet::Plugin& plugin, const std::unique_ptr<Module>& module) {
        return plugin.file == module->sharedFile() &&
               plugin.suspended == module->build().isSuspended() &&
               (plugin.file || plugin.name == module->name());
    };
    return builds.assets == environment_->assets.contents() &&
           std::ranges::equal(builds.plugins, modules_, isSame);
}

Build* RunningPlugins::findBuild(std::string_view name) const {
    Module* const module = find(name);
    return module != nullptr ? &module->build() : nullptr;
}

Report RunningPlugins::resume(std::string_view name) {
    Module& module = *find(name);
    if (module.file() == nullptr || !module.file()->copy) {
        return resumeInPlace(module);
    }
    const auto refused = [&](const Error& error) {
        return refusedFor(within(error, module.name(), " cannot be resumed: "));
    };
    const Result<BuildFilePtr> copy = reader_->copyAgain(*module.file());
    if (!copy) {
        return copy.error().code == GRAFT_ERROR_FAULT ? resumeInPlace(module)
                                                      : refused(copy.error());
    }
    NewBuild newBuild{*copy};
    Transaction transaction(*this, {&newBuild, 1}, {}, Loss::refuse);
    if (const std::optional<Refusal> refusal = transaction.run()) {
        return refused(refusal->error);
    }
    Report report = transaction.takeReport();
    for (Report::PluginChange& change : report.plugins) {
        change.action = Report::PluginChange::Action::resumed;
    }
    return report;
}

Report RunningPlugins::resumeInPlace(Module& module) {
    const PluginStatus& status = statuses_.at(module.name());
    Report report;
    report.outcome = Report::Outcome::applied;
    report.plugins.push_back(
        {Report::PluginChange::Action::resumed, status.name, status.version, status.generation});
    const ScopedCount busy = environment_->gate.occupy();
    const Faults::Recording recording(environment_->faults, report.faults);
    module.build().setSuspended(false);
    module.build().fault.reset();
    // By index, since an engine's callback may add a World. As in a reload, the plugin leaves all
    // Worlds before it enters any.
    const std::size_t count = worlds_.size();
    for (std::size_t i = 0; i < count; ++i) {
        worlds_[i]->get<PluginInstances>().restart(module.build());
    }
    for (std::size_t i = 0; i < count; ++i) {
        worlds_[i]->get<Membership>().scheduleCatchUp();
        worlds_[i]->activatePlugins();
    }
    return report;
}

bool RunningPlugins::isBusy() const {
    return environment_->gate.isBusy() || std::ranges::any_of(worlds_, [](const auto& world) {
               return world->invoker().inCallback();
           });
}

}  // namespace graft::host
