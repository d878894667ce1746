// The types, addresses and names of a struct's members, whether GRAFT_TYPE lists them or not.
#pragma once

#include <graft/detail/aggregates.hpp>
#include <graft/detail/listing_checks.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <type_traits>

// Each build needs data of its own: g++ could bind a new build's to that of the old build.
#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

template <class T>
concept ListedByHand = Listed<T> &&(*graftMemberNames(GraftListing<T>{}) != '\0');

/// It has no data, except perhaps the pointer to its virtual functions.
template <class T>
concept Memberless = std::is_empty_v<T> ||(std::is_polymorphic_v<T> && sizeof(T) == sizeof(void*));

struct HasData {
    template <class Base>
    static constexpr bool holds = !std::is_empty_v<Base>;
};

template <class T>
concept FindsMembers = std::is_aggregate_v<T> && !hasBaseThat<T, HasData>() &&
                       (ownMemberCount<T> > 0) && (elementCount<T>() < mostFoundMembers);

/// Gives a Members, or something else if they cannot be found or reached. `Object` may be const.
template <class Object>
constexpr auto membersOf([[maybe_unused]] Object& object) {
    using T = std::remove_const_t<Object>;
    if constexpr (ListedByHand<T>) {
        return graftLister(ListerOf<T>())(object);
    } else if constexpr (Memberless<T>) {
        return Members<void>{};
    } else if constexpr (FindsMembers<T>) {
        return Splitter<ownMemberCount<T>>::split(object);
    } else {
        return nullptr;
    }
}

/// Those of a const object, so that only a mutable member is not const.
template <class T>
using MembersOf = decltype(detail::membersOf(std::declval<const T&>()));

template <class T>
concept HasMembers = requires {
    MembersOf<T>::count;
};

/// Room for a `T` that is never made. The addresses in it give the offsets of members.
template <class T>
union Blank {
    constexpr Blank() : none() {}
    constexpr ~Blank() {}  // NOLINT(modernize-use-equals-default): that would be deleted

    char none;
    T value;
};

// To clang 14 the union is a literal type only if `T` is.
#ifdef __clang__
template <class T>
[[clang::no_destroy]] inline const Blank<T> blank;
#else
template <class T>
inline constexpr Blank<T> blank;
#endif

/// clang takes the address of a member as a template argument only inside a struct.
struct MemberAddress {
    const void* address;
};

constexpr bool isPartOfName(char letter) {
    return letter == '_' || letter == '$' || (letter >= '0' && letter <= '9') ||
           (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           static_cast<unsigned char>(letter) >= 0x80;
}

/// The last identifier before `end`.
constexpr GraftText lastName(const char* text, std::size_t end) {
    while (!isPartOfName(text[end - 1])) {
        --end;
    }
    std::size_t begin = end;
    while (isPartOfName(text[begin - 1])) {
        --begin;
    }
    return {text + begin, end - begin};
}

/// The member's name, from the compiler's spelling of its address. With a named result type, g++
/// would spell that last.
template <MemberAddress member>
constexpr auto spelledMember() {
#if defined(__GNUC__) || defined(__clang__)
    return lastName(__PRETTY_FUNCTION__, sizeof(__PRETTY_FUNCTION__) - 1);
#else
    return lastName(__FUNCSIG__, sizeof(__FUNCSIG__) - sizeof("(void)"));
#endif
}

/// The name at that position in a list such as "hp, mana".
constexpr GraftText listedName(const char* list, std::size_t index) {
    for (; index > 0; ++list) {
        index -= *list == ',' ? 1 : 0;
    }
    list += *list == ' ' ? 1 : 0;
    std::size_t size = 0;
    while (list[size] != '\0' && list[size] != ',' && list[size] != ' ') {
        ++size;
    }
    return {list, size};
}

template <class T>
inline constexpr MembersOf<T> blankMembers = detail::membersOf(blank<T>.value);

template <class T, std::size_t index>
constexpr GraftText memberName() {
    if constexpr (ListedByHand<T>) {
        return listedName(graftMemberNames(GraftListing<T>{}), index);
    } else {
        return spelledMember<MemberAddress{blankMembers<T>.at[index]}>();
    }
}

template <class T, std::size_t index>
inline constexpr GraftText nameOfMember = memberName<T, index>();

template <class T>
inline constexpr auto enumeratorsOf = graftEnumMembers(GraftListing<T>{});

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
