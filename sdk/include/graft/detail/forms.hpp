// Decides what a C++ type is as a field, and which types are its parts.
#pragma once

#include <graft/actor.hpp>
#include <graft/detail/members.hpp>
#include <graft/detail/shapes.hpp>
#include <graft/detail/step_name.hpp>

#include <cstdint>
#include <type_traits>

namespace graft {
class Sequence;
}

namespace graft::detail {

enum class Form {
    number,
    actor,
    enumeration,
    structure,
    transient,
    codec,
    bitset,
    array,
    tuple,
    monostate,
    duration,
    string,
    list,
    /// A list that is only appended to and read in order: a linked list, a set or a heap.
    collection,
    optional,
    pointer,
    polymorphic,
    variant,
    map,
    /// It lies in memory as its one part does: a queue, a stack or a point in time.
    wrapper,
    none
};

template <Form kind, class... Part>
struct Formed {
    static constexpr Form form = kind;
    /// Those of a listed struct are not among them.
    using Parts = Types<Part...>;
};

template <Form form, template <class...> class Template, class... Part>
Formed<form, Part...> withArguments(Template<Part...>*);

template <class Owners, class... Member>
Formed<Form::tuple, Member...> withMembers(Members<Owners, Member...>);

template <class T>
constexpr auto formOfContainer() {
    if constexpr (StringShaped<T> || std::is_same_v<T, StepName>) {
        return Formed<Form::string>();
    } else if constexpr (ListShaped<T>) {
        return Formed<Form::list, typename T::value_type>();
    } else if constexpr (OptionalShaped<T>) {
        return Formed<Form::optional, typename T::value_type>();
    } else if constexpr (MapShaped<T>) {
        return Formed<Form::map, typename T::key_type, typename T::mapped_type>();
    } else if constexpr (VariantShaped<T>) {
        return decltype(detail::withArguments<Form::variant>(static_cast<T*>(nullptr)))();
    } else if constexpr (SetShaped<T> || LinkedListShaped<T> || ForwardListShaped<T> ||
                         HeapShaped<T>) {
        return Formed<Form::collection, typename T::value_type>();
    } else if constexpr (QueueShaped<T>) {
        return Formed<Form::wrapper, typename T::container_type>();
    } else if constexpr (PointerShaped<T>) {
        using Element = typename T::element_type;
        if constexpr (std::is_polymorphic_v<Element>) {
            return Formed<Form::polymorphic>();
        } else {
            return Formed<Form::pointer, Element>();
        }
    } else {
        return Formed < Monostate<T> ? Form::monostate : Form::none > ();
    }
}

template <class T>
constexpr auto formOf() {
    if constexpr (HasCodec<T>) {
        return Formed<Form::codec, Encoded<T>>();
    } else if constexpr (std::is_arithmetic_v<T>) {
        return Formed < sizeof(T) <= sizeof(std::uint64_t) ? Form::number : Form::none > ();
    } else if constexpr (std::is_enum_v<T>) {
        return Formed<Form::enumeration>();
    } else if constexpr (Listed<T>) {
        return Formed<Form::structure>();
    } else if constexpr (std::is_same_v<T, ActorRef> || isTransient<T>) {
        return Formed < isTransient<T> ? Form::transient : Form::actor > ();
    } else if constexpr (requires { typename ArrayOf<T>::Element; }) {
        return Formed<Form::array, typename ArrayOf<T>::Element>();
    } else if constexpr (requires { TupleOf<T>::word; }) {
        return decltype(detail::withMembers(TupleOf<T>::members(std::declval<T&>())))();
    } else if constexpr (DurationShaped<T>) {
        return Formed<Form::duration, typename T::rep>();
    } else if constexpr (TimePointShaped<T>) {
        return Formed<Form::wrapper, typename T::duration>();
    } else if constexpr (bitCount<T> != 0) {
        return Formed<Form::bitset, Bits<bitCount<T>>>();
    } else {
        return formOfContainer<T>();
    }
}

template <class T>
using FormOf = decltype(formOf<T>());

/// What a type holds at any depth, which changes how the SDK treats the whole.
enum Contents : unsigned { holdsPointer = 1, holdsSequence = 2 };

template <class T, class... Around>
constexpr unsigned contentsOf();

template <class... Around, class... Part>
constexpr unsigned contentsOfAll(Types<Part...>* /*parts*/) {
    return (contentsOf<Part, Around...>() | ... | 0U);
}

template <class... Around, class Owners, class... Member>
constexpr unsigned contentsOfAll(Members<Owners, Member...>* /*members*/) {
    return (contentsOf<std::remove_cv_t<Member>, Around...>() | ... | 0U);
}

/// `Around` are the structs that it lies in, which it may hold again.
template <class T, class... Around>
constexpr unsigned contentsOf() {
    constexpr Form form = FormOf<T>::form;
    constexpr unsigned own = form == Form::pointer || form == Form::polymorphic ? holdsPointer : 0U;
    if constexpr (std::is_same_v<T, Sequence>) {
        return holdsSequence;
    } else if constexpr (form == Form::codec) {
        return std::is_copy_constructible_v<T> ? 0U : holdsPointer;
    } else if constexpr (form != Form::structure) {
        return own | contentsOfAll<Around...>(static_cast<typename FormOf<T>::Parts*>(nullptr));
    } else if constexpr (!(std::is_same_v<T, Around> || ...) && HasMembers<T>) {
        return contentsOfAll<T, Around...>(static_cast<MembersOf<T>*>(nullptr));
    } else {
        return 0;
    }
}

}  // namespace graft::detail
