#include "modules/transaction.hpp"

#include "modules/type_changes.hpp"
#include "registry/linker.hpp"

#include <algorithm>
#include <chrono>

namespace graft::host {
namespace {

using Action = Report::PluginChange::Action;

std::string sourceOf(const Module& module) {
    return module.file() != nullptr ? module.file()->origin.string() : "the program";
}

Refusal duplicate(const Module& first, const Module& second) {
    return {failure(GRAFT_ERROR_DUPLICATE, "two plugins are named ", first.name(), ": one in ",
                    sourceOf(first), " and one in ", sourceOf(second)),
            {sourceOf(second)}};
}

}  // namespace

Transaction::Transaction(Installation& installation, std::span<Arrival> arrivals,
                         std::vector<Module*> leaving)
    : installation_(&installation),
      busy_(installation.environment_->gate.occupy()),
      arrivals_(arrivals),
      leaving_(std::move(leaving)) {}

Objection Transaction::run() {
    Objection objection = timed("stage", &Transaction::stage);
    objection = objection ? objection : timed("plan", &Transaction::plan);
    objection = objection ? objection : timed("migrate", &Transaction::migrate);
    if (!objection) {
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
            objection = (this->*step)();
        } catch (const std::bad_alloc&) {
            objection = {failure(GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out in the step ", name),
                         {}};
        }
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    report_.steps.push_back({name, took.count()});
    return objection;
}

Objection Transaction::stage() {
    for (Arrival& arrival : arrivals_) {
        if (!arrival.module) {
            Result<std::unique_ptr<Module>> opened =
                Module::open(arrival.candidate, installation_->logger());
            if (!opened) {
                return Refusal{opened.error(), {arrival.candidate->origin.string()}};
            }
            arrival.module = std::move(*opened);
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
    }
}

Objection Transaction::migrate() {
    std::vector<Build*> builds;
    for (Module* module : next_) {
        builds.push_back(&module->build());
    }
    std::set<TypeIndex> migrated;
    for (const std::unique_ptr<Dispatcher>& world : installation_->worlds_) {
        worlds_.push_back({world.get(), StorageMigration(world->storage(), *catalog_)});
        WorldChange& change = worlds_.back();
        if (Objection objection = change.storage.prepare()) {
            return objection;
        }
        change.contexts = world->residents().prepare(builds);
        report_.migratedValues += change.storage.migratedValues();
        migrated.insert(change.storage.migratedTypes().begin(),
                        change.storage.migratedTypes().end());
    }
    report_.types = typeChanges(*installation_->catalog_, *catalog_, migrated);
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

    const bool wakes = std::any_of(leaving_.begin(), leaving_.end(),
                                   [](Module* module) { return module->build().suspended; });
    for (WorldChange& change : worlds_) {
        change.storage.commit();
        change.world->residents().commit(change.contexts);
        if (wakes || change.storage.needsCatchUp()) {
            change.world->scheduleCatchUp();
        }
    }
    report_.outcome = Report::Outcome::applied;
}

void Transaction::retire() {
    for (const WorldChange& change : worlds_) {
        change.world->residents().retire(change.contexts);
    }
    worlds_.clear();
    catalog_.reset();
    for (; !modules_.empty(); modules_.pop_back()) {
        std::unique_ptr<Module>& module = modules_.back();
        if (!module) {
            continue;
        }
        const bool unmapped = module->close();
        for (Report::PluginChange& change : report_.plugins) {
            change.unmapped = change.name == module->name() ? unmapped : change.unmapped;
        }
        if (!unmapped) {
            installation_->pinned_.push_back(std::move(module));
        }
    }
}

void Transaction::activate() {
    // By index, since an engine's callback may add a World.
    const std::size_t count = installation_->worlds_.size();
    for (std::size_t i = 0; i < count; ++i) {
        installation_->worlds_[i]->activatePlugins();
    }
}

}  // namespace graft::host
