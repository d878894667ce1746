#pragma once

#include <graft/abi/registrar.h>
#include <graft/actor.hpp>
#include <graft/detail/hook_names.hpp>
#include <graft/detail/shapes.hpp>
#include <graft/detail/toolchain.hpp>
#include <graft/detail/value_ops.hpp>
#include <graft/stored.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace graft::detail {

template <class T>
constexpr bool never = false;

/// Describes C++ types to the host, parts first. Descriptors live on the stack: g++ can bind a new
/// build's inline statics to the data of the old build.
class TypeDescriber {
public:
    explicit TypeDescriber(GraftRegistrar* registrar) : registrar_(registrar) {}

    /// A component or a message.
    template <class T>
    GraftTypeRef listed() {
        [[maybe_unused]] constexpr std::string_view mustBeListed = typeName<T>();
        if constexpr (Listed<T>) {
            return structure<T>();
        } else {
            return 0;
        }
    }

    template <class T>
    GraftTypeRef enumeration() {
        static_assert(ListedEnum<T>, "graft: list this enum with GRAFT_ENUM or GRAFT_FLAGS");
        if constexpr (ListedEnum<T>) {
            return graftEnumMembers(GraftListing<T>{}, [this](GraftKind kind, auto... member) {
                const GraftEnumMember members[] = {{sizeof(GraftEnumMember), toText(member.name),
                                                    static_cast<std::uint64_t>(member.value)}...};
                GraftTypeDesc desc = holding<T, std::underlying_type_t<T>>(kind);
                desc.name = toText(spelling<T>());
                desc.members = members;
                desc.memberCount = sizeof...(member);
                desc.memberStride = sizeof(GraftEnumMember);
                return add(desc);
            });
        } else {
            return 0;
        }
    }

private:
    static constexpr int maxNesting = 16;

    template <class T>
    GraftTypeRef any() {
        if constexpr (std::is_const_v<T>) {
            static_assert(never<T>, "graft: a field cannot be const, since a reload writes it");
            return 0;
        } else if constexpr (HasCodec<T>) {
            return codec<T>();
        } else if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
            return number<T>();
        } else if constexpr (std::is_same_v<T, ActorRef>) {
            return GRAFT_TYPE_ACTOR;
        } else if constexpr (std::is_enum_v<T>) {
            return enumeration<T>();
        } else if constexpr (Listed<T>) {
            return structure<T>();
        } else if constexpr (std::is_bounded_array_v<T>) {
            return array<T, std::remove_extent_t<T>>();
        } else if constexpr (IsTransient<T>::value) {
            return transient(static_cast<T*>(nullptr));
        } else {
            return byShape<T>();
        }
    }

    template <class T>
    GraftTypeRef byShape() {
        if constexpr (ArrayShaped<T>) {
            return array<T, typename T::value_type>();
        } else if constexpr (StringShaped<T>) {
            return container<T>(sized<T>(GRAFT_KIND_STRING), sequenceOps<T>());
        } else if constexpr (ListShaped<T>) {
            return container<T>(holding<T, typename T::value_type>(GRAFT_KIND_LIST),
                                sequenceOps<T>());
        } else if constexpr (OptionalShaped<T>) {
            return container<T>(holding<T, typename T::value_type>(GRAFT_KIND_OPTIONAL),
                                optionalOps<T>());
        } else if constexpr (MapShaped<T>) {
            GraftTypeDesc desc = holding<T, typename T::mapped_type>(GRAFT_KIND_MAP);
            desc.key = any<typename T::key_type>();
            return container<T>(desc, mapOps<T>());
        } else if constexpr (VariantShaped<T>) {
            return variant(static_cast<T*>(nullptr));
        } else if constexpr (Monostate<T>) {
            GraftTypeDesc desc = sized<T>(GRAFT_KIND_STRUCT);
            desc.name = toText("none");
            return add(desc);
        } else {
            static_assert(!std::is_same_v<T, Actor>,
                          "graft: a field keeps a graft::ActorRef, not a graft::Actor");
            static_assert(std::is_same_v<T, Actor>,
                          "graft: a field of this type cannot outlive a reload. List a struct with "
                          "GRAFT_TYPE, or give it a graft::Codec<T>; wrap a pointer, view or "
                          "callback in graft::Transient<T>");
            return 0;
        }
    }

    template <class T>
    static constexpr GraftTypeRef number() {
        if constexpr (std::is_same_v<T, bool>) {
            return GRAFT_TYPE_BOOL;
        } else if constexpr (std::is_floating_point_v<T>) {
            return sizeof(T) == sizeof(float) ? GRAFT_TYPE_FLOAT : GRAFT_TYPE_DOUBLE;
        } else {
            GraftTypeRef type = std::is_signed_v<T> ? GRAFT_TYPE_INT8 : GRAFT_TYPE_UINT8;
            for (std::size_t size = 1; size < sizeof(T); size *= 2) {
                ++type;
            }
            return type;
        }
    }

    template <class T>
    GraftTypeRef structure() {
        static_assert(!std::is_polymorphic_v<T>,
                      "graft: a type with virtual functions points into its plugin, so it cannot "
                      "outlive a reload; keep it in a graft::Transient<T> member");
        if (nesting_ >= maxNesting) {
            nesting_ = 2 * maxNesting;  // Stays too deep while the recursion unwinds.
            registrar_->api->fail(registrar_, GRAFT_ERROR_OVER_LIMIT,
                                  toText("a type contains itself, or nests more than 16 structs"));
            return 0;
        }
        ++nesting_;
        const GraftTypeRef type = graftTypeMembers(GraftListing<T>{}, [this](auto... member) {
            const GraftField fields[] = {field<T>(member.name, member.value)..., {}};
            const GraftValueOps ops = valueOps<T>();
            GraftTypeDesc desc = withFields<T>(GRAFT_KIND_STRUCT, fields, sizeof...(member));
            desc.name = toText(typeName<T>());
            desc.ops = &ops;
            addVersion<T>(desc);
            addDecoder<T>(desc);
            return this->add(desc);
        });
        --nesting_;
        return type;
    }

    template <class T>
    static void addVersion(GraftTypeDesc& desc) {
        constexpr bool migrates = requires(T value, const Stored& old) {
            value.migrate(old);
        };
        if constexpr (requires { T::typeVersion; }) {
            static_assert(T::typeVersion >= 1, "graft: a typeVersion starts at 1");
            static_assert(migrates || !GRAFT_DETAIL_DECLARES(T, migrate),
                          "graft: migrate must be public, and void migrate(const graft::Stored&)");
            desc.version = T::typeVersion;
        } else {
            static_assert(!migrates,
                          "graft: migrate runs only when a type's version rises; give it "
                          "a static constexpr unsigned typeVersion");
        }
        if constexpr (migrates) {
            desc.migrate = [](void* value, GraftStored* stored) {
                return runIn(stored, [=] { at<T>(value).migrate(Stored(stored)); });
            };
        }
    }

    template <class T>
    static void addDecoder(GraftTypeDesc& desc) {
        if constexpr (requires(T value, const Stored& entry) { value.decode(entry); }) {
            static_assert(
                std::is_same_v<decltype(std::declval<T&>().decode(std::declval<const Stored&>())),
                               bool>,
                "graft: decode must be bool decode(const graft::Stored&), and say whether it has "
                "read the entry");
            desc.decode = [](void* value, GraftStored* entry) {
                return reportingTo(entry, [=]() -> GraftStatus {
                    return at<T>(value).decode(Stored(entry)) ? GRAFT_OK : GRAFT_ERROR_UNSUPPORTED;
                });
            };
        }
    }

    template <class T>
    GraftTypeRef transient(Transient<T>* /*tag*/) {
        GraftTypeDesc desc = sized<Transient<T>>(GRAFT_KIND_TRANSIENT);
        desc.wasReached = [] { return wasReached<T>() ? 1U : 0U; };
        desc.onlyData = holdsOnlyData<T>() ? 1U : 0U;
        return add(desc);
    }

    template <class T>
    GraftTypeRef codec() {
        constexpr std::uint64_t tag = codecTag<T>();
        const GraftContainerOps accessors = codecOps<T>();
        GraftTypeDesc desc = holding<T, Encoded<T>>(GRAFT_KIND_CODEC);
        desc.toolchain = tag;
        desc.container = &accessors;
        return addWithOps<T>(desc);
    }

    template <class T, class Member, class Owner>
    GraftField field(std::string_view name, Member Owner::*member) {
        // offsetof is not allowed on every struct that may be listed. Nothing here is read.
        void* memory = ::operator new (sizeof(T), std::align_val_t{alignof(T)});
        const void* address = &(at<T>(memory).*member);
        const auto offset = static_cast<const char*>(address) - static_cast<const char*>(memory);
        ::operator delete (memory, std::align_val_t{alignof(T)});
        return {sizeof(GraftField), any<Member>(), toText(name),
                static_cast<std::uint32_t>(offset)};
    }

    template <class T, class Element>
    GraftTypeRef array() {
        constexpr std::size_t elementSize = sizeof(Element);
        GraftTypeDesc desc = holding<T, Element>(GRAFT_KIND_ARRAY);
        desc.length = sizeof(T) / elementSize;
        if constexpr (std::is_array_v<T>) {
            return add(desc);
        } else {
            return addWithOps<T>(desc);  // It may be a map's key, which the host builds alone.
        }
    }

    template <template <class...> class Variant, class... Alternatives>
    GraftTypeRef variant(Variant<Alternatives...>* /*tag*/) {
        using T = Variant<Alternatives...>;
        const GraftField fields[] = {{sizeof(GraftField), any<Alternatives>(), {}, 0}...};
        return container<T>(withFields<T>(GRAFT_KIND_VARIANT, fields, sizeof...(Alternatives)),
                            variantOps<T>(std::index_sequence_for<Alternatives...>{}));
    }

    template <class T>
    GraftTypeRef container(GraftTypeDesc desc, const GraftContainerOps& accessors) {
        constexpr std::uint64_t tag = toolchainTag<T>();
        desc.toolchain = tag;
        desc.container = &accessors;
        desc.boundToBuild = OwnsItsMemory<T> && !isSelfContained<T> ? 1U : 0U;
        return addWithOps<T>(desc);
    }

    template <class T>
    static GraftTypeDesc sized(GraftKind kind) {
        GraftTypeDesc desc{};
        desc.structSize = sizeof(desc);
        desc.kind = kind;
        desc.size = sizeof(T);
        desc.alignment = alignof(T);
        return desc;
    }

    template <class T, class Element>
    GraftTypeDesc holding(GraftKind kind) {
        GraftTypeDesc desc = sized<T>(kind);
        desc.element = any<Element>();
        return desc;
    }

    template <class T>
    static GraftTypeDesc withFields(GraftKind kind, const GraftField* fields, std::uint32_t count) {
        GraftTypeDesc desc = sized<T>(kind);
        desc.fields = fields;
        desc.fieldCount = count;
        desc.fieldStride = sizeof(GraftField);
        return desc;
    }

    template <class T>
    GraftTypeRef addWithOps(GraftTypeDesc desc) {
        const GraftValueOps ops = valueOps<T>();
        desc.ops = &ops;
        return add(desc);
    }

    GraftTypeRef add(const GraftTypeDesc& desc) {
        GraftTypeRef type = 0;
        registrar_->api->addType(registrar_, &desc, &type);
        return type;
    }

    GraftRegistrar* registrar_;
    int nesting_ = 0;
};

}  // namespace graft::detail
