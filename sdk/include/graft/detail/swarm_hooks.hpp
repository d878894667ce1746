// Finds a swarm's hook, and describes it to the host.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/described.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/world.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace graft::detail {

template <class T>
concept Integrates = requires(World world, Rows<T> rows, const Tick& tick) {
    T::integrate(world, rows, tick);
};

template <class T, class Returned>
concept UpdatesRows =
    std::is_same_v<decltype(std::declval<T&>().update(World(), Tick())), Returned>;

template <class T>
void integrateRows(World world, Rows<T> rows, const Tick& tick) {
    if constexpr (Integrates<T>) {
        T::integrate(world, rows, tick);
    } else {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if constexpr (UpdatesRows<T, void>) {
                rows[row].update(world, tick);
            } else if (!rows[row].update(world, tick)) {
                world.swarm<T>().remove(row);
            }
        }
    }
}

template <class T>
GraftStatus runSwarm(GraftWorld* world, void* values, std::size_t count,
                     const GraftTick* tick) noexcept {
    GRAFT_DETAIL_RUN_IN(
        world, integrateRows(World(world), Rows<T>(static_cast<T*>(values), count), wrap(*tick)))
}

template <class T>
GraftTypeRef addSwarm(GraftRegistrar* registrar) {
    constexpr bool updates = UpdatesRows<T, void> || UpdatesRows<T, bool>;
    static_assert(Integrates<T> || !GRAFT_DETAIL_DECLARES(T, integrate),
                  "graft: the hook integrate must be a public member: static void "
                  "integrate(graft::World, graft::Rows<T>, const graft::Tick&)");
    static_assert(updates || !GRAFT_DETAIL_DECLARES(T, update),
                  "graft: a swarm's hook update must be a public member: void "
                  "update(graft::World, const graft::Tick&), or bool to say whether the row stays");
    static_assert(!updates || !Integrates<T>, "graft: a swarm has integrate or update, not both");

    GraftSwarmDesc desc{sizeof(GraftSwarmDesc), addType(registrar, *listedType<T>, &declaredOps<T>),
                        nullptr};
    if constexpr (updates || Integrates<T>) {
        desc.integrate = &runSwarm<T>;
    }
    registrar->api->addSwarm(registrar, &desc);
    return desc.type;
}

}  // namespace graft::detail
