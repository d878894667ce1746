// Recognises field types by what they can do, so that the SDK includes no container's header.
#pragma once

#include <graft/codec.hpp>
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
concept Sequence = OwnsItsMemory<T> && requires(T sequence) {
    sequence.resize(0);
    sequence[0];
};

template <class T>
concept Text = requires(T text) {
    text.c_str();
};

template <class T>
concept StringShaped = Sequence<T> && Text<T> && sizeof(typename T::value_type) == 1;

template <class T>
concept ListShaped = Sequence<T> && !Text<T>;

template <class T>
concept OrderedKeys = std::is_empty_v<typename T::key_compare>;

template <class T>
concept HashedKeys = std::is_empty_v<typename T::hasher> && std::is_empty_v<typename T::key_equal>;

template <class T>
concept SortsOrHashes = OrderedKeys<T> || HashedKeys<T>;

template <class T>
concept MapShaped = OwnsItsMemory<T> && SortsOrHashes<T> &&
    requires(T map, typename T::key_type key) {
    typename T::mapped_type;
    map[key];
};

template <class T>
concept OptionalShaped = requires(T optional) {
    typename T::value_type;
    optional.has_value();
    optional.emplace();
    optional.reset();
};

template <class T>
concept VariantShaped = requires(T variant) {
    variant.index();
    variant.valueless_by_exception();
};

template <class T>
concept ArrayShaped = std::is_aggregate_v<T> && requires(T array) {
    array.data();
    requires sizeof(T) == sizeof(typename T::value_type) * std::tuple_size<T>::value;
};

template <class T>
concept HasCodec = requires {
    Codec<T>::encode(std::declval<const T&>());
};

template <class T>
using Encoded = std::remove_cvref_t<decltype(Codec<T>::encode(std::declval<const T&>()))>;

struct AnyVisitor {
    template <class... Args>
    void operator()(Args... /*args*/) const {}
};

template <class T>
concept ListedEnum = std::is_enum_v<T> && requires {
    graftEnumMembers(GraftListing<T>{}, AnyVisitor{});
};

template <class T>
struct IsTransient : std::false_type {};

template <class T>
struct IsTransient<Transient<T>> : std::true_type {};

}  // namespace graft::detail
