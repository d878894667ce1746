// Generates the functions through which the host reaches into containers and codecs.
#pragma once

#include <graft/abi/type.h>
#include <graft/detail/boundary.hpp>
#include <graft/detail/forms.hpp>
#include <graft/detail/hash_order.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace graft::detail {

/// Each has the `kind` and the `flags` of its form, and `fill`s a table of its functions.
template <class T, Form form = FormOf<T>::form>
struct Accessors;

template <class T>
std::size_t sizeOf(const void* container) {
    return static_cast<const T*>(container)->size();
}

template <class T>
GraftStatus clear(void* container, std::size_t /*count*/) noexcept {
    GRAFT_DETAIL_ATTEMPT(static_cast<T*>(container)->clear())
}

template <class T>
struct Accessors<T, Form::list> {
    static constexpr GraftKind kind = GRAFT_KIND_LIST;
    static constexpr std::uint32_t flags = requires(T list) { {list.data() + 1}; }
    ? GRAFT_CONTAINER_CONTIGUOUS : 0;

    static GraftStatus reset(void* address, std::size_t count) noexcept {
        T& list = *static_cast<T*>(address);
        if constexpr (isStandard<T> && !Text<T>) {
            // Unlike `resize`, this needs no code that moves or copies elements.
            GRAFT_DETAIL_ATTEMPT(T(count).swap(list))
        } else {
            GRAFT_DETAIL_ATTEMPT(list.clear(); list.resize(count))
        }
    }
    static void* element(void* list, std::size_t index) {
        return __builtin_addressof((*static_cast<T*>(list))[index]);
    }
    static std::uint8_t readBit(const void* list, std::size_t index) {
        return (*static_cast<const T*>(list))[index] ? 1 : 0;
    }
    static void writeBit(void* list, std::size_t index, std::uint8_t bit) {
        (*static_cast<T*>(list))[index] = bit != 0;
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &sizeOf<T>;
        ops.reset = &reset;
        if constexpr (std::is_reference_v<decltype(std::declval<T&>()[0])>) {
            ops.element = &element;
        } else {
            ops.readBit = &readBit;
            ops.writeBit = &writeBit;
        }
    }
};

template <class T>
struct Accessors<T, Form::string> {
    static constexpr GraftKind kind = GRAFT_KIND_STRING;
    static constexpr std::uint32_t flags = 0;

    static GraftStatus resetName(void* name, std::size_t count) {
        return static_cast<T*>(name)->resize(count)
                   ? GRAFT_OK
                   : noteThrown(nullptr, "the name of a step has at most 47 bytes");
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &sizeOf<T>;
        ops.element = &Accessors<T, Form::list>::element;
        if constexpr (std::is_same_v<T, StepName>) {
            ops.reset = &resetName;
        } else {
            ops.reset = &Accessors<T, Form::list>::reset;
        }
    }
};

template <class T>
struct Accessors<T, Form::collection> {
    static constexpr GraftKind kind = GRAFT_KIND_LIST;
    static constexpr std::uint32_t flags = (HashedKeys<T> ? GRAFT_CONTAINER_UNORDERED : 0) |
                                           (HasUniqueKeys<T> ? GRAFT_CONTAINER_SET : 0);

    static const auto& elementsOf(const void* list) {
        if constexpr (HeapShaped<T>) {
            // Pushing them in this order makes the same heap again.
            return *static_cast<const typename T::container_type*>(list);
        } else {
            return *static_cast<const T*>(list);
        }
    }
    static std::size_t count(const void* list) {
        if constexpr (ForwardListShaped<T>) {
            std::size_t found = 0;
            for ([[maybe_unused]] const auto& element : elementsOf(list)) {
                ++found;
            }
            return found;
        } else {
            return elementsOf(list).size();
        }
    }
    static GraftStatus reset(void* list, std::size_t /*count*/) noexcept {
        GRAFT_DETAIL_ATTEMPT(T().swap(*static_cast<T*>(list)))
    }
    static void entries(const void* list, const void** /*keys*/, const void** values) {
        for (const auto& element : elementsOf(list)) {
            *values++ = __builtin_addressof(element);
        }
    }
    static void add(T& list, typename T::value_type& element) {
        if constexpr (HeapShaped<T>) {
            list.push(std::move(element));
        } else if constexpr (ForwardListShaped<T>) {
            auto last = list.before_begin();
            for (auto next = list.begin(); next != list.end(); ++next) {
                last = next;
            }
            list.insert_after(last, std::move(element));
        } else {
            list.insert(list.end(), std::move(element));
        }
    }
    static GraftStatus append(void* list, void* element) noexcept {
        GRAFT_DETAIL_ATTEMPT(
            add(*static_cast<T*>(list), *static_cast<typename T::value_type*>(element)))
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &count;
        ops.reset = &reset;
        ops.entries = &entries;
        ops.append = &append;
        addHashOrder<T>(ops);
    }
};

template <class T>
struct Accessors<T, Form::map> {
    static constexpr GraftKind kind = GRAFT_KIND_MAP;
    static constexpr std::uint32_t flags = (HashedKeys<T> ? GRAFT_CONTAINER_UNORDERED : 0) |
                                           (HasUniqueKeys<T> ? 0 : GRAFT_CONTAINER_MULTIMAP);

    static void entries(const void* map, const void** keys, const void** values) {
        for (const auto& entry : *static_cast<const T*>(map)) {
            *keys++ = __builtin_addressof(entry.first);
            *values++ = __builtin_addressof(entry.second);
        }
    }
    static auto& entryFor(T& map, const typename T::key_type& key) {
        if constexpr (HasUniqueKeys<T>) {
            return map[key];
        } else {
            return map.emplace(key, typename T::mapped_type())->second;
        }
    }
    static GraftStatus insert(void* map, const void* key, void** value) noexcept {
        GRAFT_DETAIL_ATTEMPT(*value = __builtin_addressof(
                                 entryFor(*static_cast<T*>(map),
                                          *static_cast<const typename T::key_type*>(key))))
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &sizeOf<T>;
        ops.reset = &clear<T>;
        ops.entries = &entries;
        ops.insert = &insert;
        addHashOrder<T>(ops);
    }
};

/// For optionals and pointers.
template <class T>
struct HeldAccessors {
    static constexpr Form form = FormOf<T>::form;
    static constexpr GraftKind kind =
        form == Form::polymorphic ? GRAFT_KIND_POLYMORPHIC : GRAFT_KIND_OPTIONAL;
    static constexpr std::uint32_t flags = form == Form::optional ? 0 : GRAFT_CONTAINER_POINTER;

    static std::size_t count(const void* holder) { return *static_cast<const T*>(holder) ? 1 : 0; }
    static void refill(T& holder, [[maybe_unused]] std::size_t count) {
        if constexpr (form == Form::optional) {
            count != 0 ? void(holder.emplace()) : holder.reset();
        } else {
            holder.reset();
        }
        if constexpr (form == Form::pointer) {
            holder.reset(count != 0 ? new typename T::element_type() : nullptr);
        }
    }
    static GraftStatus reset(void* holder, std::size_t count) noexcept {
        GRAFT_DETAIL_ATTEMPT(refill(*static_cast<T*>(holder), count))
    }
    static void* element(void* holder, std::size_t /*index*/) {
        return __builtin_addressof(**static_cast<T*>(holder));
    }
#ifdef __cpp_rtti
    static const char* className(const void* pointer) {
        const auto& object = **static_cast<const T*>(pointer);
        return typeid(object).name();
    }
#endif

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &count;
        ops.reset = &reset;
        if constexpr (form == Form::polymorphic) {
#ifdef __cpp_rtti
            ops.className = &className;
#endif
        } else {
            ops.element = &element;
        }
    }
};

template <class T>
struct Accessors<T, Form::optional> : HeldAccessors<T> {};
template <class T>
struct Accessors<T, Form::pointer> : HeldAccessors<T> {};
template <class T>
struct Accessors<T, Form::polymorphic> : HeldAccessors<T> {};

template <class T, class Indices>
struct VariantAccessors;

template <class T, std::size_t... index>
struct VariantAccessors<T, std::index_sequence<index...>> {
    static constexpr GraftKind kind = GRAFT_KIND_VARIANT;
    static constexpr std::uint32_t flags = 0;

    static std::size_t count(const void* variant) {
        return static_cast<const T*>(variant)->index();
    }
    static GraftStatus reset(void* address, std::size_t chosen) noexcept {
        T& variant = *static_cast<T*>(address);
        GRAFT_DETAIL_ATTEMPT(
            ((chosen == index ? void(variant.template emplace<index>()) : void()), ...))
    }
    static void* element(void* variant, std::size_t /*index*/) {
        void* held = nullptr;
        ((held = held != nullptr ? held : get_if<index>(static_cast<T*>(variant))), ...);
        return held;
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.count = &count;
        ops.reset = &reset;
        ops.element = &element;
    }
};

template <template <class...> class Variant, class... Alternative>
struct Accessors<Variant<Alternative...>, Form::variant>
    : VariantAccessors<Variant<Alternative...>, std::index_sequence_for<Alternative...>> {};

template <class T>
struct Accessors<T, Form::codec> {
    static constexpr GraftKind kind = GRAFT_KIND_CODEC;
    static constexpr std::uint32_t flags = 0;

    static GraftStatus encode(void* target, const void* value) noexcept {
        GRAFT_DETAIL_ATTEMPT(*static_cast<Encoded<T>*>(target) =
                                 Codec<T>::encode(*static_cast<const T*>(value)))
    }
    static GraftStatus decode(void* target, const void* encoded) noexcept {
        GRAFT_DETAIL_ATTEMPT(*static_cast<T*>(target) =
                                 Codec<T>::decode(*static_cast<const Encoded<T>*>(encoded)))
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.encode = &encode;
        ops.decode = &decode;
    }
};

template <class T>
struct Accessors<T, Form::bitset> {
    static constexpr GraftKind kind = GRAFT_KIND_CODEC;
    static constexpr std::uint32_t flags = 0;

    static GraftStatus encode(void* target, const void* bits) {
        for (std::size_t i = 0; i < bitCount<T>; ++i) {
            static_cast<bool*>(target)[i] = (*static_cast<const T*>(bits))[i];
        }
        return GRAFT_OK;
    }
    static GraftStatus decode(void* bits, const void* encoded) {
        for (std::size_t i = 0; i < bitCount<T>; ++i) {
            (*static_cast<T*>(bits))[i] = static_cast<const bool*>(encoded)[i];
        }
        return GRAFT_OK;
    }

    static constexpr void fill(GraftContainerOps& ops) {
        ops.encode = &encode;
        ops.decode = &decode;
    }
};

}  // namespace graft::detail
