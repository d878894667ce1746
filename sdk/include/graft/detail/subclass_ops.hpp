// Generates the functions through which the host makes and recognises the objects of a subclass.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/detail/described.hpp>

#include <type_traits>
#include <typeinfo>
#include <utility>

namespace graft::detail {

// A std::unique_ptr with the default deleter is its pointer alone, so this needs no <memory>.

template <class Base, class T>
GraftStatus emplaceSubclass(void* pointer) noexcept {
    GRAFT_DETAIL_ATTEMPT(delete std::exchange(*static_cast<Base**>(pointer), new T()))
}

#ifdef __cpp_rtti
template <class Base, class T>
void* findSubclass(const void* pointer) {
    Base* const object = *static_cast<Base* const*>(pointer);
    return object != nullptr && typeid(*object) == typeid(T) ? static_cast<T*>(object) : nullptr;
}
#else
template <class Base, class T>
void* findSubclass(const void* pointer);
#endif

template <class Base, class T>
void addSubclass(GraftRegistrar* registrar) {
    constexpr bool isSubclass = std::is_convertible_v<T*, Base*> && !std::is_abstract_v<T>;
    static_assert(isSubclass,
                  "graft: a subclass must derive publicly from its base, and not be abstract");
    static_assert(std::has_virtual_destructor_v<Base> && hasRtti,
                  "graft: a base of subclasses needs a virtual destructor, and RTTI");
    if constexpr (isSubclass && std::is_default_constructible_v<T>) {
        const GraftSubclassDesc desc{sizeof(GraftSubclassDesc), addType(registrar, *listedType<T>),
                                     toText(typeName<Base>()), &emplaceSubclass<Base, T>,
                                     &findSubclass<Base, T>};
        registrar->api->addSubclass(registrar, &desc);
    } else if constexpr (isSubclass) {
        addType(registrar, *listedType<T>);  // It reports the mistake.
    }
}

template <class Base, class T>
void addIfHeir([[maybe_unused]] GraftRegistrar* registrar) {
    if constexpr (std::is_convertible_v<T*, Base*> && !std::is_abstract_v<T> &&
                  std::has_virtual_destructor_v<Base>) {
        addSubclass<Base, T>(registrar);
    }
}

/// Adds those of the classes that are `Base` or derive from it.
template <class Base, class... Classes>
void addHeirs(GraftRegistrar* registrar) {
    (addIfHeir<Base, Classes>(registrar), ...);
}

}  // namespace graft::detail
