// Listing a type's name and members, which is all that the host needs to keep its data.
#pragma once

#include <graft/abi/type.h>
#include <graft/detail/for_each.hpp>

#include <string_view>
#include <type_traits>

/// Selects what the macros below declare for `T`. It is in the global namespace so that
/// argument-dependent lookup searches there as well as in the namespace of `T`.
template <class T>
struct GraftListing {};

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
    static_assert(Listed<Bare>, "graft: list this type with GRAFT_TYPE(Type, \"name\", members)");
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

template <class Value>
struct Named {
    std::string_view name;
    Value value;
};

template <class Value>
constexpr Named<Value> named(std::string_view name, Value value) {
    return {name, value};
}

inline GraftText toText(std::string_view text) {
    return {text.data(), text.size()};
}

inline std::string_view toView(GraftText text) {
    return {text.data, text.size};
}

}  // namespace detail
}  // namespace graft

#define GRAFT_DETAIL_BINDING(Type, member) graftListed_##member
#define GRAFT_DETAIL_MEMBER(Type, member) ::graft::detail::named(#member, &Type::member)
#define GRAFT_DETAIL_ENUMERATOR(Type, member) ::graft::detail::named(#member, Type::member)

/// Gives a struct its stable name, and lists all of its data members; none for a tag. Write it
/// after the struct, at global scope or in the struct's namespace.
#define GRAFT_TYPE(Type, stableName, ...)                                                      \
    [[maybe_unused]] constexpr std::string_view graftTypeName(GraftListing<Type>) {            \
        return stableName;                                                                     \
    }                                                                                          \
    [[maybe_unused]] inline void graftTypeMustListEveryMember(                                 \
        [[maybe_unused]] const Type& graftValue) {                                             \
        __VA_OPT__([[maybe_unused]] const auto& [GRAFT_DETAIL_MAP(GRAFT_DETAIL_BINDING, Type,  \
                                                                  __VA_ARGS__)] = graftValue;) \
    }                                                                                          \
    template <class GraftVisitor>                                                              \
    auto graftTypeMembers(GraftListing<Type>, GraftVisitor graftVisit) {                       \
        return graftVisit(GRAFT_DETAIL_MAP(GRAFT_DETAIL_MEMBER, Type, __VA_ARGS__));           \
    }                                                                                          \
    static_assert(__VA_OPT__(true ||) std::is_empty_v<Type>,                                   \
                  "graft: GRAFT_TYPE must list every member of " #Type)

#define GRAFT_DETAIL_ENUM(Type, kind, ...)                                                     \
    template <class GraftVisitor>                                                              \
    auto graftEnumMembers(GraftListing<Type>, GraftVisitor graftVisit) {                       \
        return graftVisit(kind, GRAFT_DETAIL_MAP(GRAFT_DETAIL_ENUMERATOR, Type, __VA_ARGS__)); \
    }                                                                                          \
    static_assert(std::is_enum_v<Type>, "graft: " #Type " is not an enum")

/// Lists an enum's members. Stored values follow these names, so the members may be renumbered.
#define GRAFT_ENUM(Type, ...) GRAFT_DETAIL_ENUM(Type, GRAFT_KIND_ENUM, __VA_ARGS__)

/// The same for an enum whose members are bits, and whose values are unions of them.
#define GRAFT_FLAGS(Type, ...) GRAFT_DETAIL_ENUM(Type, GRAFT_KIND_FLAGS, __VA_ARGS__)
