// Listing a type's name and members, which is all that the host needs to keep its data.
#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/type.h>
#include <graft/detail/for_each.hpp>
#include <graft/detail/member_list.hpp>

#include <cstdint>
#include <string_view>
#include <type_traits>

/// Selects what the macros below declare for `T`. It is in the global namespace so that
/// argument-dependent lookup searches there as well as in the namespace of `T`.
template <class T>
struct GraftListing {};

/// GRAFT_TYPE specialises it, or its namesake in another namespace, and GRAFT_FRIEND befriends it.
template <class T>
void graftListMembers(GraftListing<T>);

namespace graft {

/// A struct that GRAFT_TYPE has listed.
template <class T>
concept Listed = requires {
    graftTypeName(GraftListing<T>{});
};

/// The id of a stable name.
constexpr GraftId idOf(std::string_view name) {
    GraftId id = GRAFT_ID_BASIS;
    for (const char byte : name) {
        id = (id ^ static_cast<unsigned char>(byte)) * GRAFT_ID_PRIME;
    }
    return id;
}

/// The stable name that GRAFT_TYPE gave to `T`.
template <class T>
constexpr std::string_view typeName() {
    using Bare = std::remove_cv_t<T>;
    static_assert(Listed<Bare>, "graft: list this type with GRAFT_TYPE(Type, \"name\")");
    if constexpr (Listed<Bare>) {
        return graftTypeName(GraftListing<Bare>{});
    } else {
        return {};
    }
}

/// The id of that name.
template <class T>
GraftId typeId() {
    constexpr GraftId id = idOf(typeName<T>());
    return id;
}

namespace detail {

constexpr GraftText toText(std::string_view text) {
    return {text.data(), text.size()};
}

constexpr std::string_view toView(GraftText text) {
    return {text.data, text.size};
}

}  // namespace detail
}  // namespace graft

// A list may be given by a macro, which is expanded on the way here.
#define GRAFT_DETAIL_SPELL(...) "" #__VA_ARGS__
#define GRAFT_DETAIL_BINDING(Type, member) graftListed_##member
#define GRAFT_DETAIL_POINTER(Type, member) decltype(&Type::member)
#define GRAFT_DETAIL_REACHES(Type, member) \
    ::graft::detail::Reach < requires {    \
        &Type::member;                     \
    }                                      \
    , struct member_##member >
#define GRAFT_DETAIL_MEMBER(object, member) object.member
#define GRAFT_DETAIL_ENUMERATOR(Type, member)                    \
    GraftEnumMember {                                            \
        sizeof(GraftEnumMember), {#member, sizeof(#member) - 1}, \
            static_cast<::std::uint64_t>(Type::member)           \
    }

// A lambda has the access of the function around it, and is compiled only when it is called.
#define GRAFT_DETAIL_LIST(Type, ...)                                                          \
    template <class GraftType>                                                                \
    void graftListMembers(GraftListing<GraftType>);                                           \
    template <>                                                                               \
    [[maybe_unused]] inline void graftListMembers(GraftListing<Type>) {                       \
        const auto graftList = []<class GraftType>(GraftType& graftValue) {                   \
            using GraftReached = ::graft::detail::Reached<GRAFT_DETAIL_MAP(                   \
                GRAFT_DETAIL_REACHES, GraftType, __VA_ARGS__)>;                               \
            if constexpr (GraftReached::all) {                                                \
                using GraftOwners = ::graft::detail::Owners<GRAFT_DETAIL_MAP(                 \
                    GRAFT_DETAIL_POINTER, GraftType, __VA_ARGS__)>;                           \
                if constexpr (::graft::detail::mustDecompose<GraftType, GraftOwners>) {       \
                    [[maybe_unused]] auto& [GRAFT_DETAIL_MAP(GRAFT_DETAIL_BINDING, GraftType, \
                                                             __VA_ARGS__)] = graftValue;      \
                }                                                                             \
                return ::graft::detail::membersAt<GraftOwners>(                               \
                    GRAFT_DETAIL_MAP(GRAFT_DETAIL_MEMBER, graftValue, __VA_ARGS__));          \
            } else {                                                                          \
                return GraftReached();                                                        \
            }                                                                                 \
        };                                                                                    \
        static_assert(::graft::detail::ListerIs<Type, decltype(graftList)>::isKnown);         \
    }

/// Gives a struct its stable name. Write it after the struct, at global scope or in the struct's
/// namespace. It finds the members of an aggregate by itself. For a class with a base, a
/// constructor or private members, list all data members after the name, the inherited ones too.
#define GRAFT_TYPE(Type, stableName, ...)                                           \
    [[maybe_unused]] constexpr std::string_view graftTypeName(GraftListing<Type>) { \
        return stableName;                                                          \
    }                                                                               \
    [[maybe_unused]] constexpr const char* graftMemberNames(GraftListing<Type>) {   \
        return GRAFT_DETAIL_SPELL(__VA_ARGS__);                                     \
    }                                                                               \
    template <class GraftMistake>                                                   \
    GraftMistake graftReport(GraftListing<Type>, GraftMistake*) {                   \
        return stableName;                                                          \
    }                                                                               \
    __VA_OPT__(GRAFT_DETAIL_LIST(Type, __VA_ARGS__))                                \
    static_assert(::std::is_class_v<Type>,                                          \
                  "graft: " #Type " is not a struct; an enum takes GRAFT_ENUM")

/// Write it in a class to let GRAFT_TYPE list the private members, also for a derived class.
#define GRAFT_FRIEND                                       \
    template <class GraftType>                             \
    friend void graftListMembers(GraftListing<GraftType>); \
    template <class GraftType>                             \
    friend void ::graftListMembers(GraftListing<GraftType>)

#define GRAFT_DETAIL_ENUM(Type, kind, ...)                                         \
    [[maybe_unused]] constexpr auto graftEnumMembers(GraftListing<Type>) {         \
        return ::graft::detail::enumerators(                                       \
            kind, {GRAFT_DETAIL_MAP(GRAFT_DETAIL_ENUMERATOR, Type, __VA_ARGS__)}); \
    }                                                                              \
    static_assert(std::is_enum_v<Type>, "graft: " #Type " is not an enum")

/// Lists an enum's members. Stored values follow these names, so the members may be renumbered.
#define GRAFT_ENUM(Type, ...) GRAFT_DETAIL_ENUM(Type, GRAFT_KIND_ENUM, __VA_ARGS__)

/// The same for an enum whose members are bits, and whose values are unions of them.
#define GRAFT_FLAGS(Type, ...) GRAFT_DETAIL_ENUM(Type, GRAFT_KIND_FLAGS, __VA_ARGS__)

#include <graft/restore_macros.h>
