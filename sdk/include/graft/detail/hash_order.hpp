// Generates the functions through which the host keeps the order of an unordered container.
#pragma once

#include <graft/abi/value_ops.h>
#include <graft/detail/boundary.hpp>

#include <cstddef>

namespace graft::detail {

/// How such a container goes on depends on the order of its nodes and the number of its buckets.
template <class T>
struct HashOrder {
    using Key = typename T::key_type;

    static const void* keyIn(const typename T::value_type& element) {
        if constexpr (requires { typename T::mapped_type; }) {
            return __builtin_addressof(element.first);
        } else {
            return __builtin_addressof(element);
        }
    }

    static std::size_t buckets(const void* container, float* mostLoad) {
        *mostLoad = static_cast<const T*>(container)->max_load_factor();
        return static_cast<const T*>(container)->bucket_count();
    }

    /// Moves the nodes, so each key keeps its address. Gives whether the result is as asked.
    static bool refill(T& container, std::size_t count, float mostLoad, const void* const* keys,
                       bool backwards) {
        T made;
        made.max_load_factor(mostLoad);
        if (made.bucket_count() != count) {
            made.rehash(count);
        }
        for (std::size_t i = 0, size = container.size(); i < size; ++i) {
            const void* const key = keys[backwards ? size - 1 - i : i];
            auto place = container.equal_range(*static_cast<const Key*>(key)).first;
            while (keyIn(*place) != key) {
                ++place;
            }
            made.insert(container.extract(place));
        }
        container.swap(made);
        for (const auto& element : container) {
            if (keyIn(element) != *keys++) {
                return false;
            }
        }
        return container.bucket_count() == count;
    }

    // Some libraries put a new node first, and others last.
    static GraftStatus arrange(void* address, std::size_t count, float mostLoad,
                               const void* const* keys) noexcept {
        T& container = *static_cast<T*>(address);
        GRAFT_DETAIL_ATTEMPT(if (!refill(container, count, mostLoad, keys, true) &&
                                 !refill(container, count, mostLoad, keys, false)) {
            return GRAFT_ERROR_UNSUPPORTED;
        })
    }
};

template <class T>
constexpr void addHashOrder([[maybe_unused]] GraftContainerOps& ops) {
    if constexpr (requires(T table) { table.bucket_count(); }) {
        ops.buckets = &HashOrder<T>::buckets;
        if constexpr (requires(T table) { table.extract(table.begin()); }) {
            ops.arrange = &HashOrder<T>::arrange;
        }
    }
}

}  // namespace graft::detail
