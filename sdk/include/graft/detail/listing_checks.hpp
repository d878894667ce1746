// Finds a member that a list in GRAFT_TYPE leaves out, since a reload would lose its value. An
// aggregate's members are counted. A structured binding checks any class that declares all of them
// in one place. What is left can be judged only by gap_check.hpp.
#pragma once

#include <graft/detail/aggregates.hpp>
#include <graft/detail/member_list.hpp>

#include <cstddef>
#include <type_traits>

namespace graft::detail {

template <class ListedOwners>
struct LacksMember;

template <class... Owner>
struct LacksMember<Types<Owner...>> {
    template <class T>
    static constexpr bool isMissed() {
        if constexpr (std::is_aggregate_v<T>) {
            constexpr std::size_t listed = (std::size_t{std::is_same_v<T, Owner>} + ... + 0U);
            return ownMemberCount<T> > listed || hasBaseThat<T, LacksMember>();
        } else {
            return !std::is_empty_v<T> && !std::is_polymorphic_v<T> &&
                   !(std::is_base_of_v<Owner, T> || ...);
        }
    }

    template <class T>
    static constexpr bool holds = isMissed<T>();
};

template <class T, class First, class... Rest>
struct Decomposition<T, Types<First, Rest...>> {
    static constexpr bool hasOneOwner = (std::is_same_v<First, Rest> && ...);
    static constexpr bool hasStatic = (std::is_void_v<First> || ... || std::is_void_v<Rest>);

    static constexpr bool countsTooFew() {
        if constexpr (std::is_aggregate_v<T> && !hasStatic) {
            return LacksMember<Types<First, Rest...>>::template holds<T>;
        }
        return false;
    }

    static constexpr bool isNeeded = hasOneOwner && !hasStatic && !countsTooFew();
    /// Whether only the gaps between the members can tell.
    static constexpr bool isUnchecked =
        !hasOneOwner && !(std::is_aggregate_v<T> &&
                          (std::is_aggregate_v<First> && ... && std::is_aggregate_v<Rest>));
};

}  // namespace graft::detail
