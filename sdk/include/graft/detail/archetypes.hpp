// Describes an archetype to the host.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/hooks.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace graft {

/// In `Plugin::archetype`: a component that a dependency declares.
template <class T>
struct Uses {};

}  // namespace graft

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

template <class T>
struct Unmark {
    using Type = T;
};

template <class T>
struct Unmark<Uses<T>> {
    using Type = T;
};

template <class T>
using Unmarked = typename Unmark<T>::Type;

template <class T>
inline constexpr const BehaviourDescription* impliedBy = &behaviourOf<T>;

template <class T>
inline constexpr const BehaviourDescription* impliedBy<Uses<T>> = nullptr;

struct ArchetypeMember {
    /// Null after the last.
    const Description* type;
    /// The position of its default, or else the number of defaults.
    std::size_t value;
};

template <class T, class... Defaults>
constexpr ArchetypeMember memberOf(Types<Defaults...> /*defaults*/) {
    return {listed<T>(), firstOf({std::is_same_v<T, Defaults>...})};
}

template <class Defaults, class... Components>
inline constexpr ArchetypeMember archetypeOf[] = {detail::memberOf<Components>(Defaults())..., {}};

/// `values` are the defaults, and then a null.
GRAFT_DETAIL_COLD inline void addArchetype(GraftRegistrar* registrar, GraftText name,
                                           const ArchetypeMember* members,
                                           const void* const* values) {
    std::uint32_t count = 0;
    while (members[count].type != nullptr) {
        ++count;
    }
    auto* const components = new GraftArchetypeComponent[count];
    for (std::uint32_t i = 0; i < count; ++i) {
        components[i] = {sizeof(GraftArchetypeComponent), addType(registrar, *members[i].type),
                         values[members[i].value]};
    }
    const GraftArchetypeDesc desc{sizeof(GraftArchetypeDesc), name, components, count,
                                  sizeof(GraftArchetypeComponent)};
    registrar->api->addArchetype(registrar, &desc);
    delete[] components;
}

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
