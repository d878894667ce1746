#include "modules/transaction.hpp"

#include "modules/changes.hpp"
#include "registry/linker.hpp"
#include "world/reclaim.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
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

Transaction::Transaction(Installation& installation, std::span<Arrival> arrivals,
                         std::vector<Module*> leaving, Loss loss)

    : installation_(&installation),
      busy_(installation.environment_->gate.occupy()),
      arrivals_(arrivals),
      leaving_(std::move(leaving)),
      loss_(loss) {
    report_.steps.reserve(stepCount);
}

Objection Transaction::run() {
    Faults& faults = installation_->environment_->faults;
    faults.collect();
    Objection objection = timed("stage", &Transaction::stage);
    objection = objection ? objection : timed("plan", &Transaction::plan);
    objection = objection ? objection : timed("migrate", &Transaction::migrate);
    if (!objection) {
        const Faults::Recording recording(faults, report_.faults);
        timed("commit", &Transaction::commit);
        timed("retire", &Transaction::retire);
        timed("activate", &Transaction::activate);
    }
    return objection;
}

template <class Step>
Objection Transaction::timed(const char* name, Step step) {
    const auto start = std::chrono::steady_clock::now();
    Objection objection;
    if constexpr (std::is_void_v<std::invoke_result_t<Step, Transaction>>) {
        (this->*step)();
    } else {
        try {
            objection = blameCrashes((this->*step)());
        } catch (const std::bad_alloc&) {
            objection = {failure(GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out in the step ", name),
                         {}};
        }
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    report_.steps.push_back({name, took.count()});
    return objection;
}

// A destructor cannot fail, so its crash shows only here. The old code is not suspended for one: it
// may be just what the user is replacing.
Objection Transaction::blameCrashes(Objection objection) {
    for (const Arrival& arrival : arrivals_) {
        const Status unharmed = arrival.module ? arrival.module->build().takeCrash() : Status();
        if (!unharmed && !objection) {
            objection = {within(unharmed.error(), arrival.module->name(), ": "),
                         {arrival.module->name()}};
        }
    }
    installation_->environment_->faults.guard().takeCrashes();
    return objection;
}

Objection Transaction::stage() {
    for (Arrival& arrival : arrivals_) {
        if (!arrival.module) {
            Result<std::unique_ptr<Module>> opened =
                Module::open(arrival.candidate, *installation_->environment_);
            if (!opened) {
                return Refusal{opened.error(), {utf8Of(arrival.candidate->origin)}};
            }
            arrival.module = std::move(*opened);
            if (arrival.candidate->missedProbe) {
                installation_->logger().write(
                    LogLevel::warning, concat("no probe process could be started, so ",
                                              arrival.module->name(), " was opened without one"));
            }
        }
    }
    return {};
}

Objection Transaction::plan() {
    for (const Arrival& arrival : arrivals_) {
        if (Objection objection = findReplaced(arrival)) {
            return objection;
        }
        next_.push_back(arrival.module.get());
    }
    for (const std::unique_ptr<Module>& running : installation_->modules()) {
        if (!isLeaving(running.get())) {
            next_.push_back(running.get());
        }
    }
    Descriptions descriptions;
    for (const Module* module : next_) {
        descriptions.push_back(&module->description());
    }
    Linker linker(*installation_->catalog_, descriptions);
    if (Objection objection = linker.link()) {
        return objection;
    }
    catalog_ = linker.finish();
    for (std::size_t rank = 0; rank < next_.size(); ++rank) {
        std::swap(next_[rank], *std::find_if(next_.begin(), next_.end(), [&](const Module* module) {
                      return &module->description() == catalog_->plugins()[rank].description;
                  }));
    }
    modules_.resize(next_.size());
    recordPlugins();
    planChanges(*installation_->catalog_, *catalog_, report_);
    earlier_ = earlierTypes(*installation_->catalog_, *catalog_);
    installation_->pinned_.reserve(installation_->pinned_.size() + leaving_.size());
    return {};
}

Objection Transaction::findReplaced(const Arrival& arrival) {
    const Module& arriving = *arrival.module;
    for (const Module* earlier : next_) {
        if (earlier->name() == arriving.name()) {
            return duplicate(*earlier, arriving);
        }
    }
    Module* sameFile =
        arrival.candidate ? installation_->findByFile(arrival.candidate->origin) : nullptr;
    Module* sameName = installation_->find(arriving.name());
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

bool Transaction::isLeaving(const Module* module) const {
    return std::find(leaving_.begin(), leaving_.end(), module) != leaving_.end();
}

void Transaction::recordPlugins() {
    history_ = installation_->history_;
    for (const Module* module : leaving_) {
        const auto succeeds = [&](const Module* next) { return next->name() == module->name(); };
        if (std::none_of(next_.begin(), next_.end(), succeeds)) {
            const PluginStatus& status = history_[module->name()];
            report_.plugins.push_back(
                {Action::unloaded, status.name, status.version, status.generation});
        }
    }
    for (const Module* module : next_) {
        const Module* running = installation_->find(module->name());
        if (running == module) {
            continue;
        }
        PluginStatus& status = history_[module->name()];
        status = {.name = module->name(),
                  .version = module->description().version.text,
                  .generation = status.generation + 1,
                  .file = module->file() != nullptr ? module->file()->origin : ""};
        report_.plugins.push_back({running != nullptr ? Action::reloaded : Action::loaded,
                                   status.name, status.version, status.generation});
        report_.plugins.back().hooks = hooksOf(module->description());
    }
}

Objection Transaction::migrate() {
    std::vector<Build*> builds;
    for (Module* module : next_) {
        builds.push_back(&module->build());
    }

    for (const std::unique_ptr<Dispatcher>& world : installation_->worlds_) {
        worlds_.push_back(
            {world.get(), StorageMigration(world->storage(), *catalog_, loss_, findings_)});
        WorldChange& change = worlds_.back();
        if (Objection objection = change.storage.prepare()) {
            return objection;
        }
        for (const Catalog::LateRename rename : catalog_->lateRenames()) {
            if (const Status status = rehearseReclaim(world->storage(), *catalog_, rename);
                !status) {
                return Refusal{
                    status.error(),
                    {catalog_->plugins()[catalog_->type(rename.to).owner].description->name}};
            }
        }
        change.contexts = world->residents().prepare(builds);
    }
    addFindings(std::exchange(findings_, {}), *catalog_, report_);
    return {};
}

void Transaction::commit() noexcept {
    const auto take = [&](std::unique_ptr<Module>& module) {
        const auto rank = std::find(next_.begin(), next_.end(), module.get()) - next_.begin();
        if (!isLeaving(module.get())) {
            modules_[static_cast<std::size_t>(rank)] = std::move(module);
        }
    };
    std::for_each(installation_->modules_.begin(), installation_->modules_.end(), take);
    for (Arrival& arrival : arrivals_) {
        take(arrival.module);
    }
    modules_.swap(installation_->modules_);
    history_.swap(installation_->history_);
    catalog_.swap(installation_->catalog_);

    for (Module* module : leaving_) {
        module->build().retiring = true;
    }
    const bool wakes = std::any_of(leaving_.begin(), leaving_.end(),
                                   [](Module* module) { return module->build().isSuspended(); });
    for (WorldChange& change : worlds_) {
        change.storage.commit();
        change.world->residents().commit(change.contexts);
        change.world->residents().noteEmptied(change.storage.takeEmptied());
        if (wakes || change.storage.needsCatchUp()) {
            change.world->scheduleCatchUp();
        }
    }
    report_.outcome = Report::Outcome::applied;
}

bool Transaction::seeOffOldBuilds() noexcept {
    try {
        for (const WorldChange& change : worlds_) {
            change.world->residents().retire(change.contexts);
        }
        worlds_.clear();
        catalog_.reset();
        installation_->environment_->faults.collect();
        for (auto module = modules_.rbegin(); module != modules_.rend(); ++module) {
            if (*module) {
                (*module)->release();
            }
        }
        installation_->environment_->faults.collect();
        return true;
    } catch (const std::bad_alloc&) {
        worlds_.clear();
        catalog_.reset();
        return false;
    }
}

void Transaction::retire() noexcept {
    const bool seenOff = seeOffOldBuilds();
    for (; !modules_.empty(); modules_.pop_back()) {
        std::unique_ptr<Module>& module = modules_.back();
        if (!module) {
            continue;
        }
        if (!seenOff) {
            module->abandon();
        }
        const bool unmapped = module->close();
        for (Report::PluginChange& change : report_.plugins) {
            if (change.name == module->name()) {
                change.unmapped = unmapped;
                change.askedToStay = module->description().staysMapped;
            }
        }
        if (!unmapped) {
            installation_->pinned_.push_back(std::move(module));
        }
    }
}

void Transaction::reclaim() {
    const Catalog& catalog = *installation_->catalog_;
    for (const std::unique_ptr<Dispatcher>& world : installation_->worlds_) {
        if (world->parking().reclaim(catalog.lateRenames(), earlier_, findings_)) {
            world->scheduleCatchUp();
        }
    }
    addFindings(findings_, catalog, report_);
}

void Transaction::activate() noexcept {
    try {
        reclaim();
        // By index, since an engine's callback may add a World.
        const std::size_t count = installation_->worlds_.size();
        for (std::size_t i = 0; i < count; ++i) {
            installation_->worlds_[i]->activatePlugins();
        }
    } catch (const std::bad_alloc&) {
        for (const Report::PluginChange& change : report_.plugins) {
            if (Module* module = installation_->find(change.name)) {
                module->build().setSuspended(true);
                module->build().logger.write(LogLevel::error,
                                             "memory ran out as it entered the World. It is "
                                             "suspended until its next build or resume");
            }
        }
    }
}

}  // namespace graft::host
