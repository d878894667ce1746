// Counts and reaches the members of an aggregate that nobody has listed.
#pragma once

#include <graft/detail/member_list.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// An aggregate is probed by initialising it, with no braces for its parts and not to its end.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

namespace graft::detail {

inline constexpr std::size_t mostFoundMembers = 64;

/// `fits` says whether an aggregate has at least `count` bases and members. Empty braces initialise
/// any of them, and count a C array as one.
template <std::size_t count>
struct Counter;

/// `split` reaches the members of an object that has exactly `count`.
template <std::size_t count>
struct Splitter;

// Neither braces nor the names of a binding can come from a pack, so each count has its own class.
#define GRAFT_DETAIL_COUNTER(count, ...)        \
    template <>                                 \
    struct Counter<count> {                     \
        template <class T>                      \
        static constexpr bool fits = requires { \
            T{__VA_ARGS__};                     \
        };                                      \
    };
#define GRAFT_DETAIL_SPLITTER(count, ...)                \
    template <>                                          \
    struct Splitter<count> {                             \
        template <class T>                               \
        static constexpr auto split(T& object) {         \
            auto& [__VA_ARGS__] = object;                \
            return detail::membersAt<void>(__VA_ARGS__); \
        }                                                \
    };
#define GRAFT_DETAIL_BRACES(name) \
    {}
#define GRAFT_DETAIL_NAME(name) name
// clang-format off
#define GRAFT_DETAIL_ITEMS(f, r) f(r##1), f(r##2), f(r##3), f(r##4), f(r##5), f(r##6), f(r##7), f(r##8),
#define GRAFT_DETAIL_ROW(define, f, r, before, ...)                                               \
    define((before) + 1, __VA_ARGS__ f(r##1))                                                     \
    define((before) + 2, __VA_ARGS__ f(r##1), f(r##2))                                            \
    define((before) + 3, __VA_ARGS__ f(r##1), f(r##2), f(r##3))                                   \
    define((before) + 4, __VA_ARGS__ f(r##1), f(r##2), f(r##3), f(r##4))                          \
    define((before) + 5, __VA_ARGS__ f(r##1), f(r##2), f(r##3), f(r##4), f(r##5))                 \
    define((before) + 6, __VA_ARGS__ f(r##1), f(r##2), f(r##3), f(r##4), f(r##5), f(r##6))        \
    define((before) + 7, __VA_ARGS__ f(r##1), f(r##2), f(r##3), f(r##4), f(r##5), f(r##6),        \
           f(r##7))                                                                               \
    define((before) + 8, __VA_ARGS__ f(r##1), f(r##2), f(r##3), f(r##4), f(r##5), f(r##6),        \
           f(r##7), f(r##8))
#define GRAFT_DETAIL_TWO_ROWS(define, f, r, before, ...)                                          \
    GRAFT_DETAIL_ROW(define, f, r##a, before, __VA_ARGS__)                                        \
    GRAFT_DETAIL_ROW(define, f, r##b, (before) + 8, __VA_ARGS__ GRAFT_DETAIL_ITEMS(f, r##a))
#define GRAFT_DETAIL_FOUR_ROWS(define, f, r, before, ...)                                         \
    GRAFT_DETAIL_TWO_ROWS(define, f, r##a, before, __VA_ARGS__)                                   \
    GRAFT_DETAIL_TWO_ROWS(define, f, r##b, (before) + 16,                                         \
                          __VA_ARGS__ GRAFT_DETAIL_ITEMS(f, r##aa) GRAFT_DETAIL_ITEMS(f, r##ab))
#define GRAFT_DETAIL_ALL_ROWS(define, f)                                                          \
    GRAFT_DETAIL_FOUR_ROWS(define, f, a, 0, )                                                     \
    GRAFT_DETAIL_FOUR_ROWS(define, f, b, 32,                                                      \
                           GRAFT_DETAIL_ITEMS(f, aaa) GRAFT_DETAIL_ITEMS(f, aab)                  \
                           GRAFT_DETAIL_ITEMS(f, aba) GRAFT_DETAIL_ITEMS(f, abb))
// clang-format on

GRAFT_DETAIL_ALL_ROWS(GRAFT_DETAIL_COUNTER, GRAFT_DETAIL_BRACES)
GRAFT_DETAIL_ALL_ROWS(GRAFT_DETAIL_SPLITTER, GRAFT_DETAIL_NAME)

#undef GRAFT_DETAIL_ALL_ROWS
#undef GRAFT_DETAIL_FOUR_ROWS
#undef GRAFT_DETAIL_TWO_ROWS
#undef GRAFT_DETAIL_ROW
#undef GRAFT_DETAIL_ITEMS
#undef GRAFT_DETAIL_NAME
#undef GRAFT_DETAIL_BRACES
#undef GRAFT_DETAIL_SPLITTER
#undef GRAFT_DETAIL_COUNTER

/// The number of an aggregate's bases and members. `mostFoundMembers` stands for that many or more.
template <class T, std::size_t known = 0>
constexpr std::size_t elementCount() {
    if constexpr (known < mostFoundMembers) {
        if constexpr (Counter<known + 1>::template fits<T>) {
            return elementCount<T, known + 1>();
        }
    }
    return known;
}

/// Initialises each base of `Derived` for which `Test::holds`.
template <class Derived, class Test>
struct SomeBase {
    template <class Base>
    requires(std::is_base_of_v<Base, Derived> && !std::is_same_v<Base, Derived> &&
             Test::template holds<Base>)
    operator Base() const;
};

struct Always {
    template <class Base>
    static constexpr bool holds = true;
};

template <class T, class... Earlier>
constexpr std::size_t baseCount() {
    if constexpr (requires { T{Earlier()..., SomeBase<T, Always>()}; }) {
        return baseCount<T, Earlier..., SomeBase<T, Always>>();
    } else {
        return sizeof...(Earlier);
    }
}

/// Whether `Test::holds` for one of the aggregate's bases.
template <class T, class Test, class... Earlier>
constexpr bool hasBaseThat() {
    if constexpr (sizeof...(Earlier) == baseCount<T>()) {
        return false;
    } else if constexpr (requires { T{Earlier()..., SomeBase<T, Test>()}; }) {
        return true;
    } else {
        return hasBaseThat<T, Test, Earlier..., SomeBase<T, Always>>();
    }
}

/// The members that the aggregate declares itself.
template <class T>
inline constexpr std::size_t ownMemberCount = elementCount<T>() > baseCount<T>()
                                                  ? elementCount<T>() - baseCount<T>()
                                                  : 0;

}  // namespace graft::detail

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
