#include "reload/transaction.hpp"

#include "catalog/linker.hpp"
#include "catalog/rebuilding.hpp"
#include "reload/changes.hpp"
#include "storage/reclaim.hpp"
#include "world/world_state.hpp"

#include <graft/host/paths.hpp>

#include <chrono>

namespace graft::host {
namespace {

using Action = Report::PluginChange::Action;

constexpr std::size_t stepCount = 6;

std::string sourceOf(const Module& module) {
    return module.file() != nullptr ? utf8Of(module.file()->origin) : "the program";
}

Refusal duplicate(const Module& first, const Module& second) {
    return {failure(GRAFT_ERROR_DUPLICATE, "two plugins are named ", first.name(), ": one in ",
                    sourceOf(first), " and one in ", sourceOf(second)),
            {sourceOf(second)}};
}

}  // namespace

Transaction::Transaction(RunningPlugins& plugins, std::span<NewBuild> newBuilds,
                         std::vector<Module*> leaving, Loss loss)
    : plugins_(&plugins),
      faults_(&plugins.environment_->faults),
      busy_(plugins.environment_->gate.occupy()),
      newBuilds_(newBuilds),
      leaving_(std::move(leaving)),
      loss_(loss) {
    report_.steps.reserve(stepCount);
}

Transaction::~Transaction() {
    worlds_.clear();
    dropNewCatalog();
}

std::optional<Refusal> Transaction::run() {
    faults_->collect();
    std::optional<Refusal> refusal = timed("stage", &Transaction::stage);
    refusal = refusal ? refusal : timed("plan", &Transaction::plan);
    refusal = refusal ? refusal : timed("migrate", &Transaction::migrate);
    if (!refusal) {
        plugins_->environment_->beforeLink();
        const Faults::Recording recording(*faults_, report_.faults);
        timed("commit", &Transaction::commit);
        timed("retire", &Transaction::retire);
        timed("activate", &Transaction::activate);
    }
    return refusal;
}

template <class Step>
std::optional<Refusal> Transaction::timed(const char* name, Step step) {
    const auto start = std::chrono::steady_clock::now();
    std::optional<Refusal> refusal;
    if constexpr (std::is_void_v<std::invoke_result_t<Step, Transaction>>) {
        (this->*step)();
    } else {
        try {
            refusal = refuseIfCrashed((this->*step)());
        } catch (const std::bad_alloc&) {
            refusal = {failure(GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out in the step ", name), {}};
        }
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    report_.steps.push_back({name, took.count()});
    return refusal;
}

// A destructor cannot fail, so its crash shows only here. A crash in the old code does not suspend
// it: the user may be replacing that very code.
std::optional<Refusal> Transaction::refuseIfCrashed(std::optional<Refusal> refusal) {
    for (const NewBuild& newBuild : newBuilds_) {
        const Status status = newBuild.module ? newBuild.module->build().takeCrash() : Status();
        if (!status && !refusal) {
            refusal = {within(status.error(), newBuild.module->name(), ": "),
                       {newBuild.module->name()}};
        }
    }
    faults_->guard().takeCrashes();
    return refusal;
}

// Plugins that shared a library go on sharing it.
std::optional<Refusal> Transaction::checkLibraries() const {
    std::vector<std::pair<const BuildFile*, std::string>> others;
    for (const std::unique_ptr<Module>& running : plugins_->modules()) {
        const auto replaces = [&](const NewBuild& newBuild) {
            return newBuild.file && newBuild.file->origin == running->file()->origin;
        };
        if (running->file() != nullptr && !running->file()->links.own.empty() &&
            !isLeaving(running.get()) && std::ranges::none_of(newBuilds_, replaces)) {
            others.emplace_back(running->file(), running->name());
        }
    }
    for (const NewBuild& newBuild : newBuilds_) {
        if (!newBuild.file || newBuild.file->links.own.empty()) {
            continue;
        }
        const std::string origin = utf8Of(newBuild.file->origin);
        for (const auto& [other, name] : others) {
            if (const std::string library = newBuild.file->conflictWith(*other); !library.empty()) {
                return Refusal{failure(GRAFT_ERROR_LAYOUT_CONFLICT, origin, " links a build of ",
                                       library, " that ", name, " does not, and waits for it"),
                               {origin},
                               {name}};
            }
        }
        others.emplace_back(newBuild.file.get(), utf8Of(newBuild.file->origin.stem()));
    }
    return {};
}

std::optional<Refusal> Transaction::stage() {
    if (std::optional<Refusal> refusal = checkLibraries()) {
        return refusal;
    }
    for (NewBuild& newBuild : newBuilds_) {
        if (newBuild.module) {
            continue;
        }
        Result<std::unique_ptr<Module>> opened =
            Module::open(newBuild.file, *plugins_->environment_, *plugins_->codeStore_);
        if (!opened) {
            return Refusal{opened.error(), {utf8Of(newBuild.file->origin)}};
        }
        newBuild.module = std::move(*opened);
        if (const std::string& why = newBuild.file->whyNotProbed; !why.empty()) {
            plugins_->logger().write(
                LogLevel::warning,
                concat("no probe process could be started, so ", newBuild.module->name(),
                       " was opened without one: ", why));
        }
    }
    return {};
}

std::optional<Refusal> Transaction::plan() {
    for (const NewBuild& newBuild : newBuilds_) {
        if (std::optional<Refusal> refusal = findReplaced(newBuild)) {
            return refusal;
        }
        next_.push_back(newBuild.module.get());
    }
    for (const std::unique_ptr<Module>& running : plugins_->modules()) {
        if (!isLeaving(running.get())) {
            next_.push_back(running.get());
        }
    }
    if (std::optional<Refusal> refusal = link()) {
        return refusal;
    }
    modules_.resize(next_.size());
    recordPlugins();
    const Catalog& running = *plugins_->catalog_;
    planChanges(running, *catalog_, report_);
    if (!catalog_->lateRenames().empty() || mayMoveFields(running, *catalog_)) {
        earlier_ = earlierTypes(running, *catalog_);
    }
    planCode();
    plugins_->abandoned_.reserve(plugins_->abandoned_.size() + leaving_.size());
    return {};
}

std::optional<Refusal> Transaction::link() {
    Descriptions descriptions;
    for (const Module* module : next_) {
        descriptions.push_back(&module->description());
    }
    Linker linker(*plugins_->catalog_, plugins_->nameIndex(), plugins_->takeSpareCatalog(),
                  std::move(descriptions));
    std::optional<Refusal> refusal = linker.link();
    catalog_ = linker.finish();
    if (refusal) {
        dropNewCatalog();
        return refusal;
    }
    ranks_.reserve(next_.size());
    for (const PluginEntry& entry : catalog_->plugins()) {
        ranks_.emplace(entry.description, ranks_.size());
    }
    for (Module* module : std::vector(next_)) {
        next_[ranks_.at(&module->description())] = module;
    }
    return {};
}

void Transaction::dropNewCatalog() noexcept {
    if (catalog_) {
        const Catalog::Changes& changes = catalog_->changes();
        plugins_->keepAsSpare(std::move(catalog_), changes);
    }
}

void Transaction::planCode() {
    std::vector<Module*> arriving;
    for (const NewBuild& newBuild : newBuilds_) {
        arriving.push_back(newBuild.module.get());
    }
    retiring_ = planLibraries(*plugins_->codeStore_, arriving, leaving_, report_);
    warnOfOldPlugins(arriving, leaving_, report_);
    for (const Module* module : arriving) {
        std::ranges::copy(module->description().warnings, std::back_inserter(report_.warnings));
    }
    const bool offers = std::ranges::any_of(plugins_->modules(), [](const auto& module) {
        return module->description().linked && !module->description().services.empty();
    });
    for (const Module* module : leaving_) {
        if (LoadedCode* const code = module->code()) {
            code->hadProgramServices = code->hadProgramServices || offers;
        }
        std::ranges::find(report_.plugins, module->name(), &Report::PluginChange::name)
            ->askedToStay = module->description().staysMapped;
    }
}

std::optional<Refusal> Transaction::findReplaced(const NewBuild& newBuild) {
    const Module& arriving = *newBuild.module;
    const auto earlier = std::ranges::find(next_, arriving.name(), &Module::name);
    if (earlier != next_.end()) {
        return duplicate(**earlier, arriving);
    }
    Module* sameFile = newBuild.file ? plugins_->findByFile(newBuild.file->origin) : nullptr;
    Module* sameName = plugins_->find(arriving.name());
    // A plugin may move to another file, but only if its old one is gone.
    if (sameName != nullptr && sameName != sameFile &&
        (sameName->file() == nullptr || stampOf(sameName->file()->origin))) {
        return duplicate(*sameName, arriving);
    }
    for (Module* replaced : {sameFile, sameName}) {
        if (replaced != nullptr && !isLeaving(replaced)) {
            leaving_.push_back(replaced);
        }
    }
    return {};
}

void Transaction::recordPlugins() {
    const std::map<std::string, PluginStatus>& known = plugins_->statuses_;
    for (const Module* module : leaving_) {
        if (!catalog_->hasPlugin(module->name())) {
            const PluginStatus& status = known.at(module->name());
            report_.plugins.push_back(
                {Action::unloaded, status.name, status.version, status.generation});
        }
    }
    std::map<std::size_t, const Module*> arriving;
    for (const NewBuild& newBuild : newBuilds_) {
        arriving.emplace(ranks_.at(&newBuild.module->description()), newBuild.module.get());
    }
    for (const auto& [rank, module] : arriving) {
        const Module* running = plugins_->find(module->name());
        const auto last = known.find(module->name());
        PluginStatus& status = statuses_[module->name()];
        status = {.name = module->name(),
                  .version = module->description().version.text,
                  .generation = last != known.end() ? last->second.generation + 1 : 1,
                  .file = module->file() != nullptr ? module->file()->origin : ""};
        report_.plugins.push_back({running != nullptr ? Action::reloaded : Action::loaded,
                                   status.name, status.version, status.generation});
        report_.plugins.back().hooks = hooksOf(module->description());
    }
}

std::optional<Refusal> Transaction::migrate() {
    std::vector<Build*> builds;
    for (Module* module : next_) {
        builds.push_back(&module->build());
    }
    for (const std::unique_ptr<WorldState>& world : plugins_->worlds_) {
        worlds_.push_back(
            {world.get(), StorageMigration(world->storage(), *catalog_, loss_, findings_)});
        WorldChange& change = worlds_.back();
        if (std::optional<Refusal> refusal = change.storage.prepare()) {
            return refusal;
        }
        for (const Catalog::LateRename rename : catalog_->lateRenames()) {
            if (const Status status = checkReclaim(world->storage(), *catalog_, rename); !status) {
                return Refusal{
                    status.error(),
                    {catalog_->plugins()[catalog_->type(rename.to).owner].description->name}};
            }
        }
        change.contexts =
            world->get<PluginInstances>().prepare(builds, change.storage.emptiesTransients());
        warnOfStoredAddresses(world->storage(), *catalog_, retiring_, report_);
    }
    addFindings(std::exchange(findings_, {}), *catalog_, report_);
    return {};
}

void Transaction::commit() noexcept {
    const auto take = [&](std::unique_ptr<Module>& module) {
        if (const auto rank = ranks_.find(&module->description()); rank != ranks_.end()) {
            modules_[rank->second] = std::move(module);
        }
    };
    std::ranges::for_each(plugins_->modules_, take);
    for (NewBuild& newBuild : newBuilds_) {
        if (LoadedCode* const code = newBuild.module->code()) {
            plugins_->codeStore_->markInGame(*code, statuses_.find(code->name)->second.generation);
        }
        take(newBuild.module);
    }
    modules_.swap(plugins_->modules_);
    for (const auto& [name, status] : statuses_) {
        plugins_->statuses_.erase(name);
    }
    plugins_->statuses_.merge(statuses_);
    plugins_->buildCount_ += newBuilds_.size();
    catalog_.swap(plugins_->catalog_);
    ++plugins_->environment_->links;
    plugins_->updateNameIndex(*catalog_);

    for (Module* module : leaving_) {
        module->build().retiring = true;
    }
    const bool wakes =
        std::ranges::any_of(leaving_, [](Module* module) { return module->build().isSuspended(); });
    for (WorldChange& change : worlds_) {
        change.storage.commit();
        change.world->get<PluginInstances>().commit(change.contexts);
        change.world->get<PluginInstances>().noteEmptied(change.storage.takeEmptied());
        if (wakes || change.storage.needsCatchUp()) {
            change.world->get<Membership>().scheduleCatchUp();
        }
    }
    report_.outcome = Report::Outcome::applied;
}

bool Transaction::unloadOldBuilds() noexcept {
    try {
        for (const WorldChange& change : worlds_) {
            change.world->get<PluginInstances>().retire(change.contexts);
        }
        worlds_.clear();
        plugins_->keepAsSpare(std::move(catalog_), plugins_->catalog_->changes());
        faults_->collect();
        for (auto module = modules_.rbegin(); module != modules_.rend(); ++module) {
            if (*module) {
                (*module)->release();
            }
        }
        faults_->collect();
        return true;
    } catch (const std::bad_alloc&) {
        worlds_.clear();
        catalog_.reset();
        return false;
    }
}

void Transaction::retire() noexcept {
    const bool isUnloaded = unloadOldBuilds();
    for (; !modules_.empty(); modules_.pop_back()) {
        if (modules_.back() && !isUnloaded) {
            modules_.back()->abandon();
            plugins_->abandoned_.push_back(std::move(modules_.back()));
        }
    }
    plugins_->codeStore_->release();
}

void Transaction::reclaim() {
    if (!earlier_) {
        return;
    }
    const Catalog& catalog = *plugins_->catalog_;
    for (const std::unique_ptr<WorldState>& world : plugins_->worlds_) {
        if (world->get<Parking>().reclaim(catalog.lateRenames(), *earlier_, findings_)) {
            world->get<Membership>().scheduleCatchUp();
        }
    }
    addFindings(findings_, catalog, report_);
}

void Transaction::activate() noexcept {
    try {
        reclaim();
        // By index, since an engine's callback may add a World.
        const std::size_t count = plugins_->worlds_.size();
        for (std::size_t i = 0; i < count; ++i) {
            plugins_->worlds_[i]->activatePlugins();
        }
    } catch (const std::bad_alloc&) {
        for (const Report::PluginChange& change : report_.plugins) {
            if (Module* module = plugins_->find(change.name)) {
                module->build().setSuspended(true);
                module->build().logger.write(LogLevel::error,
                                             "memory ran out as it entered the World. It is "
                                             "suspended until its next build or resume");
            }
        }
    }
    plugins_->codeStore_->finishRetiring(&report_);
}

}  // namespace graft::host
