// What a build knows about whether it may have left pointers to itself in a Transient.
#pragma once

#include <graft/detail/members.hpp>
#include <graft/detail/spelling.hpp>
#include <graft/type.hpp>

#include <type_traits>
#include <utility>

namespace graft {
class ActorRef;
}

// Each build needs flags of its own.
#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

template <class T, int depth = 8>
constexpr bool holdsOnlyData();

template <class T>
concept HasStatefulPolicy =
    (requires { typename T::key_compare; } && !std::is_empty_v<typename T::key_compare>) ||
    (requires { typename T::hasher; } &&
     !(std::is_empty_v<typename T::hasher> && std::is_empty_v<typename T::key_equal>));

template <int depth, class Owners, class... Member>
constexpr bool membersHoldOnlyData(Members<Owners, Member...>* /*members*/) {
    return (holdsOnlyData<Member, depth>() && ...);
}

template <int depth>
constexpr bool membersHoldOnlyData(const void* /*unknown*/) {
    return false;
}

template <class T, int depth>
constexpr bool wrapsOnlyData() {
    if constexpr (requires {
                      typename T::first_type;
                      typename T::second_type;
                  }) {
        return holdsOnlyData<typename T::first_type, depth>() &&
               holdsOnlyData<typename T::second_type, depth>();
    } else if constexpr (requires { requires std::is_empty_v<typename T::deleter_type>; }) {
        // What it points to may be a template that cannot be completed here.
        using Element = typename T::element_type;
        return holdsOnlyData < Element,
               isTemplateInstance<Element> && !isStandard<Element> ? 0 : depth > ();
    } else if constexpr (requires {
                             typename T::value_type;
                             requires std::is_empty_v<typename T::allocator_type>;
                         }) {
        return !HasStatefulPolicy<T> && holdsOnlyData<typename T::value_type, depth>();
    } else if constexpr (requires(T optional) {
                             optional.value_or(*optional);
                             optional.reset();
                         }) {
        return holdsOnlyData<std::remove_reference_t<decltype(*std::declval<T&>())>, depth>();
    } else {
        return false;
    }
}

template <class T, int depth>
constexpr bool partsHoldOnlyData() {
    if constexpr (Listed<T>) {
        return membersHoldOnlyData<depth>(static_cast<MembersOf<T>*>(nullptr));
    } else if constexpr (isTemplateInstance<T> && isSelfContained<T>) {
        return wrapsOnlyData<T, depth>();
    } else {
        return false;
    }
}

template <class T, int depth>
concept Inspectable = (depth > 0) && std::is_class_v<T> &&
                      !std::is_same_v<T, ActorRef> && requires {
    sizeof(T);
}
&&!std::is_polymorphic_v<T>;

/// Whether no `T` can point to code or to static data. It is false for all that it cannot see into.
template <class T, int depth>
constexpr bool holdsOnlyData() {
    using Bare = std::remove_cv_t<std::remove_all_extents_t<T>>;
    if constexpr (Inspectable<Bare, depth>) {
        const bool hasNoPointer =
            std::is_trivially_copyable_v<Bare> && alignof(Bare) < alignof(void*);
        return hasNoPointer || partsHoldOnlyData<Bare, depth - 1>();
    } else {
        return std::is_arithmetic_v<Bare> || std::is_enum_v<Bare> || std::is_same_v<Bare, ActorRef>;
    }
}

// Parallel hooks may set it at once. The SDK does without <atomic>, which is slow to compile.
template <class T>
inline volatile bool reachedFlag = false;

template <class T>
bool wasReached() {
#ifdef __GNUC__
    return __atomic_load_n(&reachedFlag<T>, __ATOMIC_RELAXED);
#else
    return reachedFlag<T>;
#endif
}

/// It costs nothing where `T` holds only data.
template <class T>
void noteReached() {
    if constexpr (!holdsOnlyData<T>()) {
        if (!wasReached<T>()) [[unlikely]] {
#ifdef __GNUC__
            __atomic_store_n(&reachedFlag<T>, true, __ATOMIC_RELAXED);
#else
            reachedFlag<T> = true;
#endif
        }
    }
}

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
