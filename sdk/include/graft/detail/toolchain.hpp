// The tag that says whether two builds lay out and allocate a container in the same way.
#pragma once

#include <graft/detail/shapes.hpp>
#include <graft/detail/spelling.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::detail {

/// The compiler plays no part: g++ and clang share containers when they share a standard library.
constexpr std::uint64_t standardLibraryTag() {
#if defined(_LIBCPP_VERSION)
    return idOf("libc++") + _LIBCPP_ABI_VERSION;
#elif defined(__GLIBCXX__) && defined(_GLIBCXX_DEBUG)
    return idOf("libstdc++ debug") + _GLIBCXX_USE_CXX11_ABI;
#elif defined(__GLIBCXX__)
    return idOf("libstdc++") + _GLIBCXX_USE_CXX11_ABI;
#elif defined(_MSVC_STL_VERSION) && defined(_DEBUG)
    return idOf("msvc debug heap") + _ITERATOR_DEBUG_LEVEL;
#elif defined(_MSVC_STL_VERSION)
    return idOf("msvc") + _ITERATOR_DEBUG_LEVEL;
#else
#error "graft: this standard library has no toolchain tag"
#endif
}

/// Tells std::vector from std::list, which have one size. Compilers disagree on whether to spell
/// inline namespaces, so only the outermost namespace and the last name count.
template <class T>
constexpr std::uint64_t familyTag() {
    const std::string_view name = spelling<T>();
    const std::size_t last = name.rfind(':');
    if (last == std::string_view::npos) {
        return idOf(name);
    }
    const bool anonymous = name.front() == '(' || name.front() == '{' || name.front() == '`';
    const std::string_view outermost = anonymous ? "" : name.substr(0, name.find(':'));
    return idOf(outermost) * GRAFT_ID_PRIME + idOf(name.substr(last + 1));
}

template <class Container>
constexpr std::uint64_t toolchainTag() {
    std::uint64_t tag = standardLibraryTag() * GRAFT_ID_PRIME + familyTag<Container>();
    if constexpr (OwnsItsMemory<Container>) {
        tag = tag * GRAFT_ID_PRIME + familyTag<typename Container::allocator_type>();
    }
    if constexpr (OrderedKeys<Container>) {
        tag = tag * GRAFT_ID_PRIME + familyTag<typename Container::key_compare>();
    } else if constexpr (HashedKeys<Container>) {
        tag = tag * GRAFT_ID_PRIME + familyTag<typename Container::hasher>();
    }
    return tag;
}

/// Zero unless the Codec makes a promise about its layout.
template <class T>
constexpr std::uint64_t codecTag() {
    if constexpr (requires { Codec<T>::layout; }) {
        const std::uint64_t library = std::is_trivially_copyable_v<T> ? 0 : standardLibraryTag();
        return ((library * GRAFT_ID_PRIME + familyTag<T>()) * GRAFT_ID_PRIME + Codec<T>::layout) *
                   2 +
               1;
    } else {
        return 0;
    }
}

}  // namespace graft::detail
