#include "tick/systems.hpp"

#include <algorithm>

namespace graft::host {

void Systems::makeResources() {
    const Invoker::Scope scope(*invoker_);  // Constructors are plugin code too.
    for (std::size_t index = 0; index < storage_->catalog().types().size(); ++index) {
        const auto type = static_cast<TypeIndex>(index);
        if (entryOf(type).resource && !storage_->resource(type) && !storage_->addResource(type)) {
            valueFailed(type);
            warn(errors_->message());
        }
    }
}

void Systems::run(Turn turn, const GraftTick& tick, bool paused) {
    const std::vector<SystemEntry>& systems = storage_->catalog().systems();
    auto each = std::partition_point(systems.begin(), systems.end(), [&](const SystemEntry& entry) {
        return entry.description->turn < turn;
    });
    for (; each != systems.end() && each->description->turn == turn; ++each) {
        const SystemDescription& system = *each->description;
        Context& owner = *invoker_->contexts()[each->owner];
        const Cell state = storage_->resource(each->state);
        if (owner.loaded && (!paused || system.whilePaused) && (state || !system.state)) {
            const auto call = [&](GraftWorld* world) {
                return system.run(world, system.userData->get(), state ? state.write() : nullptr,
                                  &tick);
            };
            errors_->attempt([&] { invoker_->invoke(owner, {system.name}, call); });
        }
    }
}

void* Systems::stateOf(const Context& context, const SystemDescription& system) const {
    const Cell state =
        system.state ? storage_->resource(
                           context.entry->declared.at(graftId(abiText(system.state->name))).index)
                     : Cell();
    return state ? state.write() : nullptr;
}

void Systems::setUp(Context& context) {
    for (const SystemDescription& system : context.build->description->systems) {
        void* const state = stateOf(context, system);
        if (system.setUp != nullptr && (state != nullptr || !system.state)) {
            invoker_->invoke(context, {"setUp"}, [&](GraftWorld* world) {
                return system.setUp(world, system.userData->get(), state);
            });
        }
    }
}

void Systems::rememberStates(Context& context) const {
    context.systemStates.clear();
    for (const SystemDescription& system : context.build->description->systems) {
        context.systemStates.push_back(stateOf(context, system));
    }
}

void Systems::cleanUp(Context& context) {
    for (std::size_t i = context.loaded ? context.systemStates.size() : 0; i > 0; --i) {
        const SystemDescription& system = context.build->description->systems[i - 1];
        void* const state = context.systemStates[i - 1];
        if (system.cleanUp != nullptr && (state != nullptr || !system.state)) {
            invoker_->invoke(context, {"cleanUp"}, [&](GraftWorld* world) {
                return system.cleanUp(world, system.userData->get(), state);
            });
        }
    }
}

}  // namespace graft::host
