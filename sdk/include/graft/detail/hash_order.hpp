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

    static const Key& keyAt(const void* address) { return *static_cast<const Key*>(address); }

    static bool shareABucket(const T& container, const void* one, const void* other) {
        if constexpr (requires { container.bucket(keyAt(one)); }) {
            return container.bucket_count() != 0 &&
                   container.bucket(keyAt(one)) == container.bucket(keyAt(other));
        } else {
            return false;
        }
    }

    /// Moves the nodes, so each key keeps its address. Gives whether the result is as asked.
    /// With `turnsBuckets`, the nodes of each bucket are moved in the opposite direction.
    static bool refill(T& container, std::size_t count, float mostLoad, const void* const* keys,
                       bool backwards, bool turnsBuckets) {
        T made;
        made.max_load_factor(mostLoad);
        if (made.bucket_count() != count) {
            made.rehash(count);
        }
        const std::size_t size = container.size();
        const auto nth = [&](std::size_t i) { return keys[backwards ? size - 1 - i : i]; };
        for (std::size_t begin = 0, end = 1; begin < size; begin = end++) {
            while (turnsBuckets && end < size && shareABucket(made, nth(begin), nth(end))) {
                ++end;
            }
            for (std::size_t i = end; i > begin; --i) {
                auto place = container.equal_range(keyAt(nth(i - 1))).first;
                while (keyIn(*place) != nth(i - 1)) {
                    ++place;
                }
                made.insert(container.extract(place));
            }
        }
        container.swap(made);
        for (const auto& element : container) {
            if (keyIn(element) != *keys++) {
                return false;
            }
        }
        return container.bucket_count() == count;
    }

    // Some libraries put a new node first, and others last. libc++'s multimap puts a new bucket
    // first, and a new node last in its bucket.
    static GraftStatus arrange(void* address, std::size_t count, float mostLoad,
                               const void* const* keys) noexcept {
        T& container = *static_cast<T*>(address);
        GRAFT_DETAIL_ATTEMPT(if (!refill(container, count, mostLoad, keys, true, false) &&
                                 !refill(container, count, mostLoad, keys, false, false) &&
                                 !refill(container, count, mostLoad, keys, true, true)) {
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
