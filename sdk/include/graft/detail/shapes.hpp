// Recognises field types by what they can do, so that the SDK includes no container's header.
#pragma once

#include <graft/codec.hpp>
#include <graft/detail/spelling.hpp>
#include <graft/transient.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace graft::detail {

/// An allocator, comparator or hasher with state may point into the plugin that made it.
template <class T>
concept OwnsItsMemory = std::is_empty_v<typename T::allocator_type>;

template <class T>
concept Resizable = OwnsItsMemory<T> && requires(T sequence) {
    sequence.resize(0);
    sequence[0];
};

template <class T>
concept Text = requires(T text) {
    text.c_str();
};

template <class T>
concept StringShaped = Resizable<T> && Text<T> && sizeof(typename T::value_type) == 1;

template <class T>
concept ListShaped = Resizable<T> && !Text<T>;

template <class T>
concept OrderedKeys = std::is_empty_v<typename T::key_compare>;

template <class T>
concept HashedKeys = std::is_empty_v<typename T::hasher> && std::is_empty_v<typename T::key_equal>;

template <class T>
concept Keyed = OwnsItsMemory<T> &&(OrderedKeys<T> || HashedKeys<T>);

template <class T>
concept MapShaped = Keyed<T> && requires {
    typename T::mapped_type;
};

template <class T>
concept SetShaped = Keyed<T> && std::is_same_v<typename T::key_type, typename T::value_type>;

/// A map or a set that holds each key once.
template <class T>
concept HasUniqueKeys = requires(T map, typename T::key_type key) {
    map[key];
}
|| requires(T set, typename T::key_type key) {
    set.insert(std::move(key)).second;
};

template <class T>
concept ForwardListShaped = OwnsItsMemory<T> && requires(T list) {
    list.before_begin();
};

template <class T>
concept LinkedListShaped = OwnsItsMemory<T> && requires(T list) {
    list.splice(list.end(), list);
};

/// A queue, a stack or a priority queue. Its container is its first member.
template <class T>
concept AdaptorShaped = requires(T adaptor) {
    typename T::container_type;
    adaptor.pop();
}
&&isStandard<T>;

template <class T>
concept HeapShaped = AdaptorShaped<T> && std::is_empty_v<typename T::value_compare>;

template <class T>
concept QueueShaped = AdaptorShaped<T> && sizeof(T) == sizeof(typename T::container_type);

template <class T>
concept OptionalShaped = requires(T optional) {
    typename T::value_type;
    optional.has_value();
    optional.emplace();
    optional.reset();
};

template <class T>
concept PointerShaped = requires(T pointer) {
    pointer.release();
    *pointer;
}
&&isStandard<T>&& spelling<typename T::deleter_type>().ends_with("::default_delete");

template <class T>
concept VariantShaped = requires(T variant) {
    variant.index();
    variant.valueless_by_exception();
};

/// std::monostate, which has no shape to know it by.
template <class T>
concept Monostate = std::is_empty_v<T> && spelling<T>()
.ends_with("::monostate");

template <class T>
concept DurationShaped = std::is_arithmetic_v<typename T::rep> &&
                             sizeof(typename T::rep) == sizeof(T) &&
                         requires(T duration) {
    T::period::den;
    duration.count();
};

template <class T>
concept TimePointShaped = DurationShaped<typename T::duration> && requires(T point) {
    point.time_since_epoch();
} && sizeof(T) == sizeof(typename T::duration);

template <class T>
inline constexpr std::size_t bitCount = 0;
template <template <std::size_t> class Bitset, std::size_t count>
requires requires(Bitset<count> bits) {
    bits.flip(0);
}
inline constexpr std::size_t bitCount<Bitset<count>> = isStandard<Bitset<count>> ? count : 0;

/// What a bitset is kept as.
template <std::size_t count>
struct Bits {
    bool each[count];
};

/// For a type that is nothing but a run of `Element`s. glm.hpp adds to these.
template <class T>
struct ArrayOf {};

template <class T, std::size_t count>
struct ArrayOf<T[count]> {
    using Element = T;
};

template <std::size_t count>
struct ArrayOf<Bits<count>> {
    using Element = bool;
};

template <class T>
requires std::is_aggregate_v<T> && requires(T array) {
    array.data();
    requires sizeof(T) == sizeof(typename T::value_type) * std::tuple_size<T>::value;
}
struct ArrayOf<T> {
    using Element = typename T::value_type;
};

/// For a struct with no stable name: a `word` for messages, the `names` of its members as in
/// GRAFT_TYPE, and `members(object)`. glm.hpp adds to these.
template <class T>
struct TupleOf {};

template <template <class...> class Tuple, class... Element>
requires(std::tuple_size<Tuple<Element...>>::value == sizeof...(Element) &&
         sizeof...(Element) <= 16 && isStandard<Tuple<Element...>> &&
         (!std::is_reference_v<Element> && ...)) struct TupleOf<Tuple<Element...>> {
    static constexpr const char* word = "tuple";
    /// Those of a pair come first, so that a pair can become a tuple and keep its values.
    static constexpr const char* names =
        "first,second,third,fourth,fifth,sixth,seventh,eighth,ninth,tenth,eleventh,twelfth,"
        "thirteenth,fourteenth,fifteenth,sixteenth";

    template <class Object>
    static constexpr auto members(Object& tuple) {
        return [&]<std::size_t... index>(std::index_sequence<index...>) {
            return detail::membersAt<void>(get<index>(tuple)...);
        }
        (std::index_sequence_for<Element...>());
    }
};

template <class T>
concept HasCodec = requires {
    Codec<T>::encode(std::declval<const T&>());
};

template <class T>
using Encoded = std::remove_cvref_t<decltype(Codec<T>::encode(std::declval<const T&>()))>;

template <class T>
concept ListedEnum = std::is_enum_v<T> && requires {
    graftEnumMembers(GraftListing<T>{});
};

template <class T>
inline constexpr bool isTransient = false;

template <class T>
inline constexpr bool isTransient<Transient<T>> = true;

}  // namespace graft::detail
