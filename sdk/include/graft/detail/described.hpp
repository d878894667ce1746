// Makes the Description of a C++ type, at compile time.
#pragma once

#include <graft/detail/container_ops.hpp>
#include <graft/detail/description.hpp>
#include <graft/detail/field_checks.hpp>
#include <graft/detail/gap_check.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/detail/toolchain.hpp>
#include <graft/detail/value_ops.hpp>
#include <graft/stored.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace graft::detail {

/// Its address is known before its content, so a type can hold itself.
template <class T>
struct Described {
    static const Description value;
};

template <class T>
constexpr GraftTypeRef numberType() {
    if constexpr (std::is_same_v<T, bool>) {
        return GRAFT_TYPE_BOOL;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == sizeof(float) ? GRAFT_TYPE_FLOAT : GRAFT_TYPE_DOUBLE;
    } else {
        // These two have no sign on ARM64, but a save must not depend on the processor.
        constexpr bool isSigned = std::is_signed_v<T> || std::is_same_v<T, char> ||
                                  (std::is_same_v<T, wchar_t> && sizeof(T) == 4);
        GraftTypeRef type = isSigned ? GRAFT_TYPE_INT8 : GRAFT_TYPE_UINT8;
        for (std::size_t size = 1; size < sizeof(T); size *= 2) {
            ++type;
        }
        return type;
    }
}

template <class T, std::size_t index, class Member>
constexpr MemberDescription describeMember() {
    using Field = std::remove_cv_t<Member>;
    if constexpr (flawOf<Field>() == Flaw::none) {
        return {&Described<Field>::value, memberName<T, index>(), blankMembers<T>.at[index]};
    } else {
        reportFlaw<flawOf<Field>(), T, MemberAt<T, index>>();
        return {};
    }
}

template <class T, class Found, class Indices = std::make_index_sequence<Found::count>>
struct StructMembers;

template <class T, class Owners, class... Member, std::size_t... index>
struct StructMembers<T, Members<Owners, Member...>, std::index_sequence<index...>> {
    static constexpr MemberDescription all[] = {describeMember<T, index, Member>()..., {}};
    static constexpr bool hasMutable = ((!std::is_const_v<Member> && !isTransient<Member>) || ...);
};

template <class T, class Parts, class Indices>
struct TupleMembers;

template <class T, class... Part, std::size_t... index>
struct TupleMembers<T, Types<Part...>, std::index_sequence<index...>> {
    static constexpr auto found = TupleOf<T>::members(blank<T>.value);
    static constexpr MemberDescription all[] = {
        {&Described<Part>::value, listedName(TupleOf<T>::names, index), found.at[index]}..., {}};
};

template <class... Part>
inline constexpr MemberDescription alternatives[] = {{&Described<Part>::value, {}, nullptr}...};

template <class T>
GraftStatus runMigrate(void* value, GraftStored* stored) noexcept {
    GRAFT_DETAIL_RUN_IN(stored, static_cast<T*>(value)->migrate(Stored(stored)))
}

template <class T>
GraftStatus runDecode(void* value, GraftStored* entry) noexcept {
    GRAFT_DETAIL_REPORTING(entry, return static_cast<T*>(value)->decode(Stored(entry))
                                             ? GRAFT_OK
                                             : GRAFT_ERROR_UNSUPPORTED)
}

template <class T>
constexpr void describeVersion(GraftTypeDesc& desc) {
    constexpr bool migrates = requires(T value, const Stored& old) {
        value.migrate(old);
    };
    if constexpr (requires { T::typeVersion; }) {
        desc.version = T::typeVersion;
        if constexpr (T::typeVersion < 1) {
            report<mistake::BadVersion, T>();
        } else if constexpr (migrates) {
            desc.migrate = &runMigrate<T>;
        } else if constexpr (GRAFT_DETAIL_DECLARES(T, migrate)) {
            report<mistake::BadMigrate, T>();
        }
    } else if constexpr (migrates) {
        report<mistake::NoVersion, T>();
    }
}

template <class T>
constexpr void describeStruct(Description& type) {
    type.desc.name = toText(typeName<T>());
    // An object with virtual functions points into the build that made it.
    type.desc.boundToBuild = std::is_polymorphic_v<T> ? 1U : 0U;
    type.desc.fieldCount = MembersOf<T>::count;
    type.members = StructMembers<T, MembersOf<T>>::all;
    type.desc.flags = StructMembers<T, MembersOf<T>>::hasMutable ? GRAFT_STRUCT_MUTABLE : 0;
    type.origin = __builtin_addressof(blank<T>.value);
    type.check = gapCheckOf<T>(static_cast<MembersOf<T>*>(nullptr));
    describeVersion<T>(type.desc);
    if constexpr (requires(T value, const Stored& entry) { value.decode(entry); }) {
        using Returned = decltype(std::declval<T&>().decode(std::declval<const Stored&>()));
        if constexpr (std::is_same_v<Returned, bool>) {
            type.desc.decode = &runDecode<T>;
        } else {
            report<mistake::BadDecode, T>();
        }
    }
}

template <class T, class... Part>
constexpr void describeContainer(Description& type) {
    constexpr Form form = FormOf<T>::form;
    type.desc.kind = Accessors<T>::kind;
    type.desc.flags = Accessors<T>::flags;
    Accessors<T>::fill(type.container);
    if constexpr (form == Form::codec) {
        type.desc.toolchain = codecTag<T>();
    } else {
        type.desc.toolchain = toolchainTag<T>();
        type.desc.boundToBuild = OwnsItsMemory<T> && !isSelfContained<T> ? 1U : 0U;
    }
    if constexpr (form == Form::variant) {
        type.members = alternatives<Part...>;
        type.desc.fieldCount = sizeof...(Part);
    } else if constexpr (form == Form::polymorphic) {
        type.desc.name = toText(typeName<typename T::element_type>());
    } else if constexpr (form == Form::map) {
        type.key = &Described<typename T::key_type>::value;
        type.element = &Described<typename T::mapped_type>::value;
    } else {
        ((type.element = &Described<Part>::value), ...);
    }
    // The host frees a container's storage by moving out of it.
    if constexpr (!std::is_trivially_copyable_v<T> && form != Form::codec &&
                  (OwnsItsMemory<T> || std::is_nothrow_move_constructible_v<T>)) {
        type.ops.move = &moveTo<T>;
    }
}

template <class T>
std::uint32_t isReached() {
    return wasReached<T>() ? 1U : 0U;
}

template <class T>
constexpr void describeTransient(Description& type, Transient<T>* /*tag*/) {
    type.desc.kind = GRAFT_KIND_TRANSIENT;
    type.desc.wasReached = &isReached<T>;
    type.desc.onlyData = holdsOnlyData<T>() ? 1U : 0U;
}

/// Where `char` has no sign, an enum of it may have members that `numberType` would not hold.
template <class T>
constexpr bool needsUnsignedChar() {
    bool needs = false;
    if constexpr (std::is_same_v<std::underlying_type_t<T>, char> && std::is_unsigned_v<char>) {
        for (const GraftEnumMember& member : enumeratorsOf<T>.members) {
            needs = needs || member.value > INT8_MAX;
        }
    }
    return needs;
}

template <class T, class... Part>
constexpr void describeParts(Description& type, Types<Part...> /*parts*/) {
    constexpr Form form = FormOf<T>::form;
    if constexpr (form == Form::structure) {
        describeStruct<T>(type);
    } else if constexpr (form == Form::enumeration) {
        type.desc.kind = enumeratorsOf<T>.kind;
        type.desc.name = toText(spelling<T>());
        type.desc.members = enumeratorsOf<T>.members;
        type.desc.memberCount = std::extent_v<decltype(enumeratorsOf<T>.members)>;
        type.element = &Described<std::conditional_t<needsUnsignedChar<T>(), unsigned char,
                                                     std::underlying_type_t<T>>>::value;
    } else if constexpr (form == Form::array) {
        type.desc.kind = GRAFT_KIND_ARRAY;
        type.desc.length = sizeof(T) / (sizeof(Part) + ...);
        ((type.element = &Described<Part>::value), ...);
    } else if constexpr (form == Form::tuple) {
        type.desc.kind = GRAFT_KIND_TUPLE;
        type.desc.name = toText(TupleOf<T>::word);
        type.desc.fieldCount = sizeof...(Part);
        type.members = TupleMembers<T, Types<Part...>, std::index_sequence_for<Part...>>::all;
        type.origin = __builtin_addressof(blank<T>.value);
    } else if constexpr (form == Form::duration) {
        type.desc.kind = GRAFT_KIND_DURATION;
        type.desc.numerator = T::period::num;
        type.desc.denominator = T::period::den;
        type.element = &Described<typename T::rep>::value;
    } else if constexpr (form == Form::monostate) {
        type.desc.name = toText("none");
    } else if constexpr (form == Form::transient) {
        describeTransient(type, static_cast<T*>(nullptr));
    } else {
        describeContainer<T, Part...>(type);
    }
}

template <class T>
constexpr Description describe();

template <class Part>
constexpr Description describeWrapped(Types<Part> /*parts*/) {
    return describe<Part>();
}

template <class T>
constexpr Description describe() {
    constexpr Form form = FormOf<T>::form;
    Description type{};
    if constexpr (form == Form::number) {
        type.builtin = numberType<T>();
    } else if constexpr (form == Form::actor) {
        type.builtin = GRAFT_TYPE_ACTOR;
    } else if constexpr (form == Form::wrapper) {
        type = detail::describeWrapped(typename FormOf<T>::Parts());
    } else if constexpr (isSound<T>()) {
        type.desc.structSize = sizeof(type.desc);
        type.desc.size = sizeof(T);
        type.desc.alignment = alignof(T);
        type.desc.fieldStride = sizeof(GraftField);
        type.desc.memberStride = sizeof(GraftEnumMember);
        type.ops.structSize = sizeof(type.ops);
        type.container.structSize = sizeof(type.container);
        if constexpr (std::is_class_v<T> && form != Form::transient) {
            type.ops = partOps<T>();
        }
        describeParts<T>(type, typename FormOf<T>::Parts());
    }
    return type;
}

template <class T>
constinit const Description Described<T>::value = describe<T>();

/// For a type that a plugin names in its description.
template <class T>
constexpr const Description* listed() {
    [[maybe_unused]] constexpr std::string_view mustBeListed = typeName<T>();
    if constexpr (Listed<T>) {
        return &Described<T>::value;
    } else {
        return nullptr;
    }
}

template <class T>
inline constexpr const Description* listedType = listed<T>();

template <class T>
constexpr GraftValueOps storedOps() {
    if constexpr (Listed<T>) {
        if constexpr (isSound<T>() && isStorable<T>()) {
            return valueOps<T>();
        }
    }
    return {};
}

/// For a type that the plugin declares, so that the host stores its values.
template <class T>
inline constexpr GraftValueOps declaredOps = storedOps<T>();

}  // namespace graft::detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif
