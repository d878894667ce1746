// Finds what keeps a struct or one of its members from being stored, and reports it once.
#pragma once

#include <graft/detail/forms.hpp>
#include <graft/detail/mistakes.hpp>

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace graft::detail {

enum class Flaw { none, constant, actor, enumeration, base, key, codec, noDefault, unsafe };

template <class T>
constexpr Flaw flawOf();

template <class... Part>
constexpr Flaw flawAmong(Types<Part...> /*parts*/) {
    Flaw first = Flaw::none;
    ((first = first != Flaw::none ? first : flawOf<Part>()), ...);
    return first;
}

template <class T>
concept Decodes =
    std::is_assignable_v<T&, decltype(Codec<T>::decode(std::declval<const Encoded<T>&>()))>;

#ifdef __cpp_rtti
inline constexpr bool hasRtti = true;
#else
inline constexpr bool hasRtti = false;
#endif

/// It looks into containers. A listed struct reports its own members.
template <class T>
constexpr Flaw flawOf() {
    constexpr Form form = FormOf<std::remove_cv_t<T>>::form;
    if constexpr (std::is_const_v<T>) {
        return Flaw::constant;
    } else if constexpr (form == Form::none) {
        return std::is_same_v<T, Actor> ? Flaw::actor : Flaw::unsafe;
    } else if constexpr (form == Form::enumeration) {
        return ListedEnum<T> ? Flaw::none : Flaw::enumeration;
    } else if constexpr (form == Form::polymorphic) {
        using Base = typename T::element_type;
        return Listed<Base> && std::has_virtual_destructor_v<Base> && hasRtti ? Flaw::none
                                                                              : Flaw::base;
    } else if constexpr (form == Form::codec &&
                         !(Decodes<T> && std::is_default_constructible_v<T>)) {
        return Decodes<T> ? Flaw::noDefault : Flaw::codec;
    } else if constexpr (form == Form::map) {
        return (contentsOf<typename T::key_type>() & holdsPointer) != 0
                   ? Flaw::key
                   : detail::flawAmong(typename FormOf<T>::Parts());
    } else {
        return detail::flawAmong(typename FormOf<T>::Parts());
    }
}

template <Flaw flaw, class T, class Where>
constexpr void reportFlaw() {
    if constexpr (flaw == Flaw::constant) {
        report<mistake::ConstField, T, Where>();
    } else if constexpr (flaw == Flaw::actor) {
        report<mistake::ActorField, T, Where>();
    } else if constexpr (flaw == Flaw::enumeration) {
        report<mistake::UnlistedEnum, T, Where>();
    } else if constexpr (flaw == Flaw::base) {
        report<mistake::UnlistedBase, T, Where>();
    } else if constexpr (flaw == Flaw::key) {
        report<mistake::PointerInKey, T, Where>();
    } else if constexpr (flaw == Flaw::codec) {
        report<mistake::BadCodec, T, Where>();
    } else if constexpr (flaw == Flaw::noDefault) {
        report<mistake::NoDefault, T, Where>();
    } else {
        report<mistake::UnsafeField, T, Where>();
    }
}

/// The position of the first that is true, or else their number.
constexpr std::size_t firstOf(std::initializer_list<bool> tests) {
    std::size_t index = 0;
    while (index < tests.size() && !tests.begin()[index]) {
        ++index;
    }
    return index;
}

// clang 14 spells a text as numbers, and g++ spells an address at great length.
#ifdef __clang__
template <MemberAddress member>
using Shown = mistake::Member<member>;
#else
template <MemberAddress member>
using Shown =
    mistake::Member<mistake::Name<spelledMember<member>().size + 1>(spelledMember<member>().data)>;
#endif

template <class T, std::size_t index>
using MemberAt = Shown<MemberAddress{blankMembers<T>.at[index]}>;

template <class T, bool isReached, class Name, class... Rest>
constexpr void reportUnreached(Reached<Reach<isReached, Name>, Rest...>* /*members*/) {
    if constexpr (isReached) {
        detail::reportUnreached<T>(static_cast<Reached<Rest...>*>(nullptr));
    } else {
        report<mistake::Unreachable, T, Name>();
    }
}

/// Of the members that the compiler finds, the first whose address is not among those listed.
template <class T, class Found>
constexpr std::size_t firstUnlisted(const Found& found) {
    for (std::size_t index = 0;; ++index) {
        bool isListed = false;
        for (const void* address : blankMembers<T>.at) {
            isListed = isListed || address == found.at[index];
        }
        if (!isListed) {
            return index;
        }
    }
}

template <class T>
constexpr void reportLeftOut() {
    if constexpr (FindsMembers<T>) {
        constexpr auto found = Splitter<ownMemberCount<T>>::split(blank<T>.value);
        report<mistake::LeftOut, T, Shown<MemberAddress{found.at[firstUnlisted<T>(found)]}>>();
    } else {
        report<mistake::LeftOut, T>();
    }
}

template <class T, class... Member>
constexpr bool isWholeList(Members<void, Member...>* /*members*/) {
    return true;
}

template <class T, class... Owner, class... Member>
constexpr bool isWholeList(Members<Types<Owner...>, Member...>* /*members*/) {
    using Check = Decomposition<T, Types<Owner...>>;
    if constexpr (Check::hasStatic) {
        report<mistake::StaticMember, T, MemberAt<T, firstOf({std::is_void_v<Owner>...})>>();
    } else if constexpr (Check::countsTooFew()) {
        reportLeftOut<T>();
    }
    return !Check::hasStatic && !Check::countsTooFew();
}

/// It takes the members of an object that is not const.
template <class T, class Owners, class... Member>
constexpr bool hasNoConstMember(Members<Owners, Member...>* /*members*/) {
    constexpr std::size_t index = firstOf({std::is_const_v<Member>...});
    if constexpr (index < sizeof...(Member)) {
        report<mistake::ConstField, T, MemberAt<T, index>>();
    }
    return index == sizeof...(Member);
}

template <auto value>
struct Constant;

/// A bit-field is read into a temporary, which has no constant address.
template <class T>
concept HasConstantAddresses = requires {
    typename Constant<detail::membersOf(blank<T>.value)>;
};

/// Whether a type that is no listed struct, or else the struct, can be described at all.
template <class T>
constexpr bool isSound() {
    // NOLINTBEGIN(bugprone-branch-clone): each condition can be compiled only after those before it
    if constexpr (FormOf<T>::form != Form::structure) {
        return true;
    } else if constexpr (!requires { typename MembersOf<T>; }) {
        return false;  // A structured binding has failed, and the compiler has said why.
    } else if constexpr (!HasMembers<T> && ListedByHand<T>) {
        return reportUnreached<T>(static_cast<MembersOf<T>*>(nullptr)), false;
    } else if constexpr (!std::is_default_constructible_v<T>) {
        return report<mistake::NoDefault, T>(), false;
    } else if constexpr (!HasMembers<T>) {
        return report<mistake::NeedsList, T>(), false;
    } else if constexpr (!isWholeList<T>(static_cast<MembersOf<T>*>(nullptr))) {
        return false;
    } else if constexpr (!HasConstantAddresses<T>) {
        return report<mistake::NoAddress, T>(), false;
    } else if constexpr (!std::is_move_assignable_v<T>) {
        using Writable = decltype(detail::membersOf(std::declval<T&>()));
        return hasNoConstMember<T>(static_cast<Writable*>(nullptr));
    } else {
        return true;
    }
    // NOLINTEND(bugprone-branch-clone)
}

template <class Owners, class... Member>
constexpr bool hasFlawedMember(Members<Owners, Member...>* /*members*/) {
    return detail::flawAmong(Types<std::remove_cv_t<Member>...>()) != Flaw::none;
}

/// For a struct whose values the host stores.
template <class T>
constexpr bool isStorable() {
    if constexpr (!HasMembers<T>) {  // NOLINT(bugprone-branch-clone): the next one needs members
        return false;
    } else if constexpr (!isSound<T>() || hasFlawedMember(static_cast<MembersOf<T>*>(nullptr))) {
        return false;
    } else if constexpr ((std::is_copy_constructible_v<T> && std::is_copy_assignable_v<T>) ||
                         (contentsOf<T>() & holdsPointer) != 0) {
        return true;
    } else {
        return report<mistake::NotCopyable, T>(), false;
    }
}

}  // namespace graft::detail
