// The names of the members of a struct that holds only pointers, such as a service's table.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace graft::detail {

inline constexpr std::size_t mostNamedMembers = 24;

struct AnyPointer {
    template <class T>
    operator T*() const;
};

template <class Derived>
struct AnyBase {
    template <class Base>
    requires(std::is_base_of_v<Base, Derived> && !std::is_same_v<Base, Derived>) operator Base()
        const;
};

struct AnyUnion {
    template <class T>
    requires std::is_union_v<T>
    operator T() const;
};

template <class T, std::size_t place, std::size_t... index>
constexpr bool hasUnionAt() {
    return requires {
        T{std::conditional_t<index == place, AnyUnion, AnyPointer>()...};
    };
}

template <class T, std::size_t... index>
constexpr bool takesPointers(std::index_sequence<index...> /*members*/) {
    return !requires {
        T{AnyBase<T>()};
    }
    &&requires {
        T{{(void(index), AnyPointer())}...};
    }
    &&!(hasUnionAt<T, index, index...>() || ...);
}

/// Whether a structured binding can split it into its pointers, and the compiler spells their
/// names.
template <class T>
constexpr bool hasMemberNames() {
#if defined(__GNUC__) || defined(__clang__)
    constexpr std::size_t count = sizeof(T) / sizeof(void*);
    if constexpr (std::is_aggregate_v<T> && count >= 1 && count <= mostNamedMembers) {
        return takesPointers<T>(std::make_index_sequence<count>());
    }
#endif
    return false;
}

template <class T>
inline constexpr T blank{};

/// Calls of it are qualified, since looking in the arguments' namespaces would complete their
/// types.
template <std::size_t index, class First, class... Rest>
constexpr const void* addressAt(const First& first, const Rest&... rest) {
    if constexpr (index == 0) {
        return &first;
    } else {
        return detail::addressAt<index - 1>(rest...);
    }
}

#define GRAFT_DETAIL_BIND(count, ...)                   \
    if constexpr (sizeof(T) == count * sizeof(void*)) { \
        const auto& [__VA_ARGS__] = blank<T>;           \
        return detail::addressAt<index>(__VA_ARGS__);   \
    }

template <class T, std::size_t index>
constexpr const void* memberAddress() {
    GRAFT_DETAIL_BIND(1, a)
    GRAFT_DETAIL_BIND(2, a, b)
    GRAFT_DETAIL_BIND(3, a, b, c)
    GRAFT_DETAIL_BIND(4, a, b, c, d)
    GRAFT_DETAIL_BIND(5, a, b, c, d, e)
    GRAFT_DETAIL_BIND(6, a, b, c, d, e, f)
    GRAFT_DETAIL_BIND(7, a, b, c, d, e, f, g)
    GRAFT_DETAIL_BIND(8, a, b, c, d, e, f, g, h)
    GRAFT_DETAIL_BIND(9, a, b, c, d, e, f, g, h, i)
    GRAFT_DETAIL_BIND(10, a, b, c, d, e, f, g, h, i, j)
    GRAFT_DETAIL_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
    GRAFT_DETAIL_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
    GRAFT_DETAIL_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    GRAFT_DETAIL_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    GRAFT_DETAIL_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    GRAFT_DETAIL_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    GRAFT_DETAIL_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    GRAFT_DETAIL_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    GRAFT_DETAIL_BIND(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    GRAFT_DETAIL_BIND(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    GRAFT_DETAIL_BIND(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    GRAFT_DETAIL_BIND(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    GRAFT_DETAIL_BIND(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    GRAFT_DETAIL_BIND(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
}

#undef GRAFT_DETAIL_BIND

/// clang takes the address of a member as a template argument only inside a struct.
struct MemberAddress {
    const void* address;
};

/// The last identifier in the compiler's spelling of the address.
template <MemberAddress member>
constexpr auto spelledMember() {
#if defined(__GNUC__) || defined(__clang__)
    std::string_view text = __PRETTY_FUNCTION__;
    text = text.substr(0, text.find_last_not_of(")}]") + 1);
    return text.substr(text.find_last_of(".:") + 1);
#else
    return std::string_view();
#endif
}

/// For a type that `hasMemberNames`.
template <class T, std::size_t index>
constexpr std::string_view memberName() {
    return spelledMember<MemberAddress{memberAddress<T, index>()}>();
}

}  // namespace graft::detail
