// What the macros of type.hpp make of a list of members.
#pragma once

#include <graft/abi/type.h>

#include <cstddef>
#include <type_traits>

namespace graft::detail {

template <class... T>
struct Types {};

/// The data members of one object. A type is const if the member cannot be written through the
/// object. `Owners` are the classes that declare them, or void if they were not listed by hand.
template <class Owners, class... Member>
struct Members {
    static constexpr std::size_t count = sizeof...(Member);

    const void* at[sizeof...(Member) + 1];
};

template <class Owners, class... Member>
constexpr Members<Owners, Member...> membersAt(Member&... member) {
    return {{__builtin_addressof(member)...}};
}

/// Whether a listed name is a member that GRAFT_TYPE may reach. `Name` shows it in an error.
template <bool isReached, class Name>
struct Reach {};

template <class... Each>
struct Reached;

template <bool... isReached, class... Name>
struct Reached<Reach<isReached, Name>...> {
    static constexpr bool all = (isReached && ...);
};

/// It is void for a static member.
template <class Pointer>
struct OwnerOf {
    using Type = void;
};

template <class Member, class Owner>
struct OwnerOf<Member Owner::*> {
    using Type = Owner;
};

template <class... Pointer>
using Owners = Types<typename OwnerOf<Pointer>::Type...>;

/// Whether a structured binding is the way to find a member that the list leaves out. It is defined
/// in listing_checks.hpp.
template <class T, class ListedOwners>
struct Decomposition;

template <class T, class ListedOwners>
inline constexpr bool mustDecompose = Decomposition<std::remove_const_t<T>, ListedOwners>::isNeeded;

// Each namespace has its own graftListMembers, so a call of it would be ambiguous. Its body names
// ListerIs instead, which defines the one function that gives the lambda for `T`.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class T>
struct ListerOf {
    friend constexpr auto graftLister(ListerOf);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class T, class Lister>
struct ListerIs {
    static constexpr bool isKnown = sizeof(ListerOf<T>) != 0;

    [[maybe_unused]] friend constexpr auto graftLister(ListerOf<T> /*type*/) { return Lister(); }
};

template <std::size_t count>
struct Enumerators {
    GraftKind kind;
    GraftEnumMember members[count];
};

template <std::size_t count>
constexpr Enumerators<count> enumerators(GraftKind kind, const GraftEnumMember (&members)[count]) {
    Enumerators<count> all{kind, {}};
    for (std::size_t i = 0; i < count; ++i) {
        all.members[i] = members[i];
    }
    return all;
}

}  // namespace graft::detail
