#include "world/plugin_instances.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"
#include "storage/tables_with.hpp"
#include "storage/transients.hpp"

#include <algorithm>
#include <unordered_map>

namespace graft::host {

Context& PluginInstances::addContext(Build& build) const {
    Context& context = *build.contexts.emplace_back(std::make_unique<Context>());
    context.api = tables_->core;
    context.lookup.setExtensions(tables_->extensions);
    context.build = &build;
    return context;
}

void PluginInstances::addEngine(Build& build, const PluginEntry& entry) {
    engine_ = &addContext(build);
    engine_->world = world_;
    engine_->entry = &entry;
}

PluginInstances::Contexts PluginInstances::prepare(std::span<Build* const> builds,
                                                   bool emptiesTransients) const {
    std::unordered_map<const Build*, Context*> leaving(invoker_->contexts().size());
    for (Context* context : invoker_->contexts()) {
        leaving.emplace(context->build, context);
    }
    Contexts contexts;
    for (Build* build : builds) {
        const auto stays = leaving.extract(build);
        contexts.push_back(stays ? stays.mapped() : &addContext(*build));
    }
    for (Context* context : invoker_->contexts()) {
        if (emptiesTransients || leaving.contains(context->build)) {
            systems_->rememberStates(*context);
        }
    }
    return contexts;
}

void PluginInstances::commit(Contexts& contexts) noexcept {
    for (Context* context : invoker_->contexts()) {
        context->retiring = true;
        context->lookup.close();
    }
    bool shiftsRanks = false;
    for (std::size_t rank = 0; rank < contexts.size(); ++rank) {
        Context& context = *contexts[rank];
        shiftsRanks = shiftsRanks || (context.rank != noPlugin && context.rank != rank);
        context.world = world_;
        context.entry = &storage_->catalog().plugins()[rank];
        context.rank = static_cast<PluginRank>(rank);
        context.retiring = false;
        context.lookup.open(invoker_->environment().gate, *storage_);
    }
    invoker_->exchangeContexts(contexts);
    storage_->versions().beginEra(++invoker_->environment().eras);
    if (shiftsRanks) {
        observers_->reorder();
    }
}

void PluginInstances::retire(const Contexts& old) {
    const std::set<PluginRank> owners = findOwnersToNotify();
    for (auto each = old.rbegin(); each != old.rend(); ++each) {
        Context& context = **each;
        if (context.retiring) {
            unload(context, &Observers::cancelAllOf);
            context.world = nullptr;
        } else if (context.loaded && !context.build->isSuspended() &&
                   owners.contains(context.rank)) {
            enteringAgain_.insert(&context);
            unload(context, &Observers::cancelMadeOnLoad);
        }
    }
}

std::set<PluginRank> PluginInstances::findOwnersToNotify() const {
    std::set<PluginRank> owners;
    for (const TypeIndex swarm : emptied_.swarms) {
        owners.insert(entryOf(swarm).owner);
    }
    for (const Column* column : emptied_.columns) {
        if (entryOf(column->type()).resource) {
            owners.insert(entryOf(column->type()).owner);
        }
    }
    return owners;
}

void PluginInstances::unload(Context& context, Cancel cancel) {
    if (context.loaded) {
        run(context, GRAFT_ON_UNLOAD);
    }
    systems_->cleanUp(context);
    (observers_->*cancel)(context);
    context.loaded = false;
}

void PluginInstances::activate() {
    const std::vector<ReloadedValue> reloaded = findReloadedValues();
    emptied_ = {};
    enteringAgain_.clear();
    Contexts entering = invoker_->contexts();
    std::erase_if(entering, [&](const Context* context) {
        return keepsOut_ || context->loaded || context->build->isSuspended();
    });
    for (Context* context : entering) {
        context->loaded = true;
        context->subscribedOnLoad.first = observers_->newest();
        systems_->setUp(*context);
        run(*context, GRAFT_ON_LOAD);
        context->subscribedOnLoad.second = observers_->newest();
    }
    for (Context* context : entering) {
        // A build that faults on the way in leaves the set-up to its next try, or its successor.
        if (!seen_.contains(context->build->name())) {
            run(*context, GRAFT_ON_FIRST_LOAD);
        }
        if (!context->build->isSuspended()) {
            seen_.insert(context->build->name());
        }
    }
    for (const auto& [actor, cell] : reloaded) {
        if (storage_->actors().isAlive(actor)) {
            invoker_->call(Hook::onReloaded, actor, cell);
        }
    }
    for (Context* context : entering) {
        if (context->build->isSuspended()) {
            observers_->cancelAllOf(*context);
            context->loaded = false;
        }
    }
}

void PluginInstances::restart(const Build& build) {
    Context& context = *find(build.description->name);
    systems_->rememberStates(context);
    unload(context, &Observers::cancelOwnOf);
    renewTransients(context.rank);
}

void PluginInstances::renewTransients(PluginRank owner) {
    const Invoker::Scope scope(*invoker_);  // Copies and destructors are plugin code too.
    if (const Status status = host::renewTransients(*storage_, owner); !status) {
        warn(status.error().message);
    }
}

bool PluginInstances::leaveForRestore() {
    left_.clear();
    for (auto each = invoker_->contexts().rbegin(); each != invoker_->contexts().rend(); ++each) {
        Context& context = **each;
        const bool follows =
            std::ranges::count(context.build->description->callbacks, GRAFT_ON_RESTORED_IN_PLACE,
                               &CallbackDescription::moment) != 0;
        if (context.loaded && !follows &&
            (observers_->hasOwnOf(context) || hasTransients(*storage_, context.rank))) {
            left_.push_back(context.rank);
            systems_->rememberStates(context);
            unload(context, &Observers::cancelOwnOf);
        }
    }
    return !left_.empty();
}

void PluginInstances::enterAfterRestore() {
    runInAll(GRAFT_ON_RESTORED_IN_PLACE);
    for (const PluginRank rank : left_) {
        renewTransients(rank);
    }
    if (!std::exchange(left_, {}).empty()) {
        activate();
    }
}

void PluginInstances::announceRestore() {
    runInAll(GRAFT_ON_RESTORED);
}

void PluginInstances::runInAll(GraftWorldMoment moment) {
    for (Context* context : invoker_->contexts()) {
        if (context->loaded) {
            run(*context, moment);
        }
    }
}

void PluginInstances::forgetLookups() noexcept {
    for (Context* context : invoker_->contexts()) {
        context->lookup.open(invoker_->environment().gate, *storage_);
    }
}

void PluginInstances::unloadAll(Cancel cancel) {
    // One at a time, so that each still finds the services of its dependencies.
    for (auto each = invoker_->contexts().rbegin(); each != invoker_->contexts().rend(); ++each) {
        systems_->rememberStates(**each);
        (*each)->retiring = true;
        (*each)->lookup.close();
        unload(**each, cancel);
        (*each)->world = nullptr;
    }
}

void PluginInstances::leave() {
    unloadAll(&Observers::cancelAllOf);
    observers_->cancelAllOf(*engine_);
    engine_->world = nullptr;
}

PluginInstances::Contexts PluginInstances::releaseContexts() {
    Contexts contexts{engine_};
    contexts.insert(contexts.end(), invoker_->contexts().begin(), invoker_->contexts().end());
    unloadAll(&Observers::cancelOwnOf);
    engine_->world = nullptr;
    return contexts;
}

void PluginInstances::adoptContexts(Contexts contexts) noexcept {
    engine_ = contexts.front();
    engine_->world = world_;
    contexts.erase(contexts.begin());
    commit(contexts);
}

void PluginInstances::copyState(StateCopier& copier) {
    copier.copy(seen_);
}

// Which plugins were loaded is no part of the hash or of a comparison.
void PluginInstances::save(StateWriter& writer) const {
    if (writer.isSaving()) {
        writer.putAlways("plugins", writer.list(seen_, std::identity()));
    }
}

void PluginInstances::restore(StateReader& reader, Node root) {
    const std::vector<std::string> names = reader.namesIn(root["plugins"]);
    seen_.insert(names.begin(), names.end());
}

Context* PluginInstances::find(std::string_view plugin) const {
    for (Context* context : invoker_->contexts()) {
        if (context->build->description->name == plugin) {
            return context;
        }
    }
    return nullptr;
}

bool PluginInstances::isNew(const Context& context) const {
    return !context.loaded && !enteringAgain_.contains(&context);
}

std::vector<PluginInstances::ReloadedValue> PluginInstances::findReloadedValues() const {
    IndexSet types;
    for (const Column* column : emptied_.columns) {
        types.add(column->type());
    }
    for (const Context* context : invoker_->contexts()) {
        if (!isNew(*context)) {
            continue;
        }
        for (const auto& [id, type] : context->entry->declared) {
            if (type.behaviour != nullptr && type.behaviour->hooks[indexOf(Hook::onReloaded)]) {
                types.add(type.index);
            }
        }
    }
    const std::set<const Column*> emptied(emptied_.columns.begin(), emptied_.columns.end());
    std::vector<ReloadedValue> found;
    forEachTableWith(*storage_, types, [&](const Table& table) {
        for (Column* column : table.columns().withHook(Hook::onReloaded)) {
            if (isNew(invoker_->ownerOf(column->type())) || emptied.contains(column)) {
                column->forEachRow([&](Row row) {
                    if (column->state(row).awake) {
                        found.push_back({table.actorAt(row), {column, row}});
                    }
                });
            }
        }
    });
    return found;
}

void PluginInstances::run(Context& context, GraftWorldMoment moment) {
    for (const CallbackDescription& callback : context.build->description->callbacks) {
        if (callback.moment == moment) {
            invoker_->invoke(context, {momentNames[moment]}, [&](GraftWorld* world) {
                return callback.run(world, callback.userData->get());
            });
        }
    }
}

}  // namespace graft::host
