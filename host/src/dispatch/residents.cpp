#include "dispatch/residents.hpp"

#include <algorithm>

namespace graft::host {

Context& Residents::addContext(Build& build) const {
    Context& context = *build.contexts.emplace_back(std::make_unique<Context>());
    context.api = api_;
    context.build = &build;
    return context;
}

void Residents::admitEngine(Build& build, const PluginEntry& entry) {
    engine_ = &addContext(build);
    engine_->dispatcher = dispatcher_;
    engine_->entry = &entry;
}

Residents::Contexts Residents::prepare(std::span<Build* const> builds) const {
    for (Context* context : invoker_->contexts()) {
        systems_->rememberStates(*context);
    }
    Contexts contexts;
    for (Build* build : builds) {
        Context* context = find(build->description->name);
        contexts.push_back(context != nullptr && context->build == build ? context
                                                                         : &addContext(*build));
    }
    return contexts;
}

void Residents::commit(Contexts& contexts) noexcept {
    for (Context* context : invoker_->contexts()) {
        context->retiring = true;
    }
    for (std::size_t rank = 0; rank < contexts.size(); ++rank) {
        Context& context = *contexts[rank];
        context.dispatcher = dispatcher_;
        context.entry = &storage_->catalog().plugins()[rank];
        context.rank = static_cast<PluginRank>(rank);
        context.retiring = false;
    }
    invoker_->exchangeContexts(contexts);
    observers_->reorder();
}

void Residents::retire(const Contexts& old) {
    for (auto each = old.rbegin(); each != old.rend(); ++each) {
        Context& context = **each;
        if (context.retiring) {
            seeOff(context);
        } else if (context.loaded && hasToEnterAgain(context)) {
            enteringAgain_.push_back(&context);
            run(context, GRAFT_ON_UNLOAD);
            systems_->cleanUp(context);
            observers_->cancelMadeOnLoad(context);
            context.loaded = false;
        }
    }
}

bool Residents::hasToEnterAgain(const Context& context) const {
    const auto isItsOwn = [&](TypeIndex type) { return entryOf(type).owner == context.rank; };
    const auto isItsResource = [&](const Column* column) {
        return isItsOwn(column->type()) && entryOf(column->type()).resource;
    };
    return !context.build->isSuspended() && (std::ranges::any_of(emptied_.swarms, isItsOwn) ||
                                             std::ranges::any_of(emptied_.columns, isItsResource));
}

void Residents::seeOff(Context& context, bool forGood) {
    if (context.loaded) {
        run(context, GRAFT_ON_UNLOAD);
    }
    systems_->cleanUp(context);
    forGood ? observers_->cancelAllOf(context) : observers_->cancelOwnOf(context);
    context.loaded = false;
    context.dispatcher = nullptr;
}

void Residents::activate() {
    const std::vector<Survivor> reloaded = survivors();
    emptied_ = {};
    enteringAgain_.clear();
    Contexts arrivals = invoker_->contexts();
    std::erase_if(arrivals, [&](const Context* context) {
        return keepsOut_ || context->loaded || context->build->isSuspended();
    });
    for (Context* context : arrivals) {
        context->loaded = true;
        context->subscribedOnLoad.first = observers_->newest();
        systems_->setUp(*context);
        run(*context, GRAFT_ON_LOAD);
        context->subscribedOnLoad.second = observers_->newest();
    }
    for (Context* context : arrivals) {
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
    for (Context* context : arrivals) {
        if (context->build->isSuspended()) {
            observers_->cancelAllOf(*context);
            context->loaded = false;
        }
    }
}

void Residents::restart(const Build& build) {
    Context& context = *find(build.description->name);
    systems_->rememberStates(context);
    seeOff(context, false);
    context.dispatcher = dispatcher_;
    renewTransients(context.rank);
}

// A copy has new Transients, and a move takes them along.
void Residents::renewTransients(PluginRank owner) {
    const Invoker::Scope scope(*invoker_);  // Copies and destructors are plugin code too.
    std::vector<Cell> cells;
    storage_->forEachTable([&](const Table& table) {
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            if (entryOf(column->type()).owner == owner && !column->isPlain()) {
                column->forEachRow([&](Row row) { cells.emplace_back(column.get(), row); });
            }
        }
    });
    Stash& stash = storage_->stash();
    for (const Cell cell : cells) {
        const std::optional<Stashed> copy =
            stash.put(storage_->catalog(), cell.type(), cell.value());
        bool renewed = false;
        if (copy) {
            destroyValue(cell.schema(), cell.value());
            renewed = moveValue(cell.schema(), cell.value(), stash[*copy].value()) ||
                      (constructValue(cell.schema(), cell.value()) &&
                       assignValue(cell.schema(), cell.value(), stash[*copy].value()));
            stash.drop(*copy);
        }
        if (!renewed) {
            valueFailed(cell.type());
            warn(errors_->message());
        }
    }
}

void Residents::seeOffAll(bool forGood) {
    // One at a time, so that each still finds the services of its dependencies.
    for (auto each = invoker_->contexts().rbegin(); each != invoker_->contexts().rend(); ++each) {
        systems_->rememberStates(**each);
        (*each)->retiring = true;
        seeOff(**each, forGood);
    }
}

void Residents::leave() {
    seeOffAll(true);
    observers_->cancelAllOf(*engine_);
    engine_->dispatcher = nullptr;
}

Residents::Contexts Residents::moveOut() {
    Contexts contexts{engine_};
    contexts.insert(contexts.end(), invoker_->contexts().begin(), invoker_->contexts().end());
    seeOffAll(false);
    engine_->dispatcher = nullptr;
    return contexts;
}

void Residents::moveIn(Contexts contexts) noexcept {
    engine_ = contexts.front();
    engine_->dispatcher = dispatcher_;
    contexts.erase(contexts.begin());
    commit(contexts);
}

Context* Residents::find(std::string_view plugin) const {
    for (Context* context : invoker_->contexts()) {
        if (context->build->description->name == plugin) {
            return context;
        }
    }
    return nullptr;
}

std::vector<Residents::Survivor> Residents::survivors() const {
    std::vector<Survivor> found;
    storage_->forEachTable([&](const Table& table) {
        for (Column* column : table.columns().withHook(Hook::onReloaded)) {
            const Context& owner = invoker_->ownerOf(column->type());
            if ((!owner.loaded && std::ranges::count(enteringAgain_, &owner) == 0) ||
                std::ranges::count(emptied_.columns, column) > 0) {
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

void Residents::run(Context& context, GraftWorldMoment moment) {
    for (const CallbackDescription& callback : context.build->description->callbacks) {
        if (callback.moment == moment) {
            invoker_->invoke(context, {momentNames[moment]}, [&](GraftWorld* world) {
                return callback.run(world, callback.userData->get());
            });
        }
    }
}

}  // namespace graft::host
