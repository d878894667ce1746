// Generates the functions through which the host handles values of a C++ type.
#pragma once

#include <graft/abi/value_ops.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/shapes.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace graft::detail {

template <class T>
T& at(void* address) {
    return *static_cast<T*>(address);
}

template <class T>
const T& at(const void* address) {
    return *static_cast<const T*>(address);
}

template <class T>
GraftValueOps valueOps() {
    static_assert(std::is_default_constructible_v<T>,
                  "graft: a type needs a default constructor, which gives new fields their values");
    static_assert(
        std::is_copy_constructible_v<T> && std::is_copy_assignable_v<T>,
        "graft: a type must be copyable; wrap a member that is not in graft::Transient<T>");
    GraftValueOps ops{};
    ops.structSize = sizeof(ops);
    ops.construct = [](void* target) { return attempt([&] { ::new (target) T(); }); };
    if constexpr (!std::is_trivially_copyable_v<T>) {
        ops.copy = [](void* target, const void* source) {
            return attempt([&] { ::new (target) T(at<T>(source)); });
        };
        ops.move = [](void* target, void* source) {
            return attempt([&] { ::new (target) T(std::move(at<T>(source))); });
        };
        ops.assign = [](void* target, const void* source) {
            return attempt([&] { at<T>(target) = at<T>(source); });
        };
        ops.destroy = [](void* target) noexcept { at<T>(target).~T(); };
    }
    return ops;
}

/// Strings and lists.
template <class T>
GraftContainerOps sequenceOps() {
    GraftContainerOps ops{};
    ops.structSize = sizeof(ops);
    ops.count = [](const void* list) -> std::size_t { return at<T>(list).size(); };
    ops.reset = [](void* list, std::size_t count) {
        return attempt([&] {
            at<T>(list).clear();
            at<T>(list).resize(count);
        });
    };
    if constexpr (std::is_reference_v<decltype(std::declval<T&>()[0])>) {
        ops.element = [](void* list, std::size_t index) -> void* { return &at<T>(list)[index]; };
    } else {
        ops.readBit = [](const void* list, std::size_t index) -> std::uint8_t {
            return at<T>(list)[index] ? 1 : 0;
        };
        ops.writeBit = [](void* list, std::size_t index, std::uint8_t bit) {
            at<T>(list)[index] = bit != 0;
        };
    }
    return ops;
}

template <class T>
GraftContainerOps optionalOps() {
    GraftContainerOps ops{};
    ops.structSize = sizeof(ops);
    ops.count = [](const void* optional) -> std::size_t {
        return at<T>(optional).has_value() ? 1 : 0;
    };
    ops.reset = [](void* optional, std::size_t count) {
        return attempt([&] {
            at<T>(optional).reset();
            if (count != 0) {
                at<T>(optional).emplace();
            }
        });
    };
    ops.element = [](void* optional, std::size_t /*index*/) -> void* { return &*at<T>(optional); };
    return ops;
}

template <class T, std::size_t... alternative>
GraftContainerOps variantOps(std::index_sequence<alternative...> /*alternatives*/) {
    GraftContainerOps ops{};
    ops.structSize = sizeof(ops);
    ops.count = [](const void* variant) -> std::size_t { return at<T>(variant).index(); };
    ops.reset = [](void* variant, std::size_t index) {
        return attempt([&] {
            ((index == alternative ? void(at<T>(variant).template emplace<alternative>()) : void()),
             ...);
        });
    };
    ops.element = [](void* variant, std::size_t /*index*/) {
        void* held = nullptr;
        ((held = held != nullptr ? held : get_if<alternative>(&at<T>(variant))), ...);
        return held;
    };
    return ops;
}

template <class T>
GraftContainerOps mapOps() {
    GraftContainerOps ops{};
    ops.structSize = sizeof(ops);
    ops.count = [](const void* map) -> std::size_t { return at<T>(map).size(); };
    ops.reset = [](void* map, std::size_t /*count*/) {
        return attempt([&] { at<T>(map).clear(); });
    };
    ops.entries = [](const void* map, const void** keys, const void** values) {
        for (const auto& entry : at<T>(map)) {
            *keys++ = &entry.first;
            *values++ = &entry.second;
        }
    };
    ops.insert = [](void* map, const void* key, void** value) {
        return attempt([&] { *value = &at<T>(map)[at<typename T::key_type>(key)]; });
    };
    return ops;
}

template <class T>
GraftContainerOps codecOps() {
    static_assert(std::is_assignable_v<T&, decltype(Codec<T>::decode(std::declval<Encoded<T>>()))>,
                  "graft: Codec<T>::decode must take what encode gives, and return a T");
    GraftContainerOps ops{};
    ops.structSize = sizeof(ops);
    ops.encode = [](void* target, const void* value) {
        return attempt([&] { at<Encoded<T>>(target) = Codec<T>::encode(at<T>(value)); });
    };
    ops.decode = [](void* target, const void* encoded) {
        return attempt([&] { at<T>(target) = Codec<T>::decode(at<Encoded<T>>(encoded)); });
    };
    return ops;
}

}  // namespace graft::detail
