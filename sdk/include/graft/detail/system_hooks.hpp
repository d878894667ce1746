// Describes functions and objects to the host as systems.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/world.hpp>

#include <string_view>
#include <utility>

namespace graft::detail {

inline GraftSystemDesc describeSystem(std::string_view name, const Schedule& schedule) {
    GraftSystemDesc desc{};
    desc.structSize = sizeof(desc);
    desc.name = toText(name);
    desc.phase = static_cast<GraftPhase>(schedule.phase);
    desc.afterTicks = schedule.afterTicks ? 1U : 0U;
    desc.whilePaused = schedule.whilePaused ? 1U : 0U;
    return desc;
}

template <class Function>
void addFunctionSystem(GraftRegistrar* registrar, std::string_view name, const Schedule& schedule,
                       Function function) {
    GraftSystemDesc desc = describeSystem(name, schedule);
    desc.run = [](GraftWorld* world, void* userData, void* /*state*/,
                  const GraftTick* tick) -> GraftStatus {
        GRAFT_DETAIL_RUN_IN(world, (*static_cast<Function*>(userData))(World(world), wrap(*tick)))
    };
    desc.userData = new Function(std::move(function));
    desc.release = &releaseCallable<Function>;
    if (registrar->api->addSystem(registrar, &desc) != GRAFT_OK) {
        desc.release(desc.userData);
    }
}

template <class T>
void addObjectSystem(GraftRegistrar* registrar, GraftTypeRef state, const Schedule& schedule) {
    GraftSystemDesc desc = describeSystem(typeName<T>(), schedule);
    desc.state = state;
    desc.run = [](GraftWorld* world, void* /*userData*/, void* object,
                  const GraftTick* tick) -> GraftStatus {
        GRAFT_DETAIL_RUN_IN(world, (*static_cast<T*>(object)).update(World(world), wrap(*tick)))
    };
    if constexpr (GRAFT_DETAIL_DECLARES(T, setUp)) {
        desc.setUp = [](GraftWorld* world, void* /*userData*/, void* object) -> GraftStatus {
            GRAFT_DETAIL_RUN_IN(world, (*static_cast<T*>(object)).setUp(World(world)))
        };
    }
    if constexpr (GRAFT_DETAIL_DECLARES(T, cleanUp)) {
        desc.cleanUp = [](GraftWorld* world, void* /*userData*/, void* object) -> GraftStatus {
            GRAFT_DETAIL_RUN_IN(world, (*static_cast<T*>(object)).cleanUp(World(world)))
        };
    }
    registrar->api->addSystem(registrar, &desc);
}

}  // namespace graft::detail
