// Spells a service's table as abi/services.h asks, in the same way under every compiler.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/abi/world.h>
#include <graft/detail/members.hpp>
#include <graft/detail/toolchain.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

// Members are visited by initialising a struct, with no braces for its parts and not to its end.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

namespace graft::detail {

template <class T>
concept Wrapper = requires {
    typename T::value_type;
};

/// An optional converts by itself from what it holds, and so is never initialised whole.
template <class T>
concept WholeMember = std::is_scalar_v<T> ||
    (std::is_class_v<T> && !std::is_aggregate_v<T> && std::is_default_constructible_v<T> &&
     !OptionalShaped<T> && (Wrapper<T> ? isStandard<T> : std::is_trivially_copyable_v<T>));

template <class T>
constexpr bool makeOne() {
    [[maybe_unused]] const T value{};
    return true;
}

/// Making one calls nothing that the plugin would have to link.
template <class T>
concept ConstantAggregate = std::is_aggregate_v<T> && requires {
    T{};
    typename std::bool_constant<makeOne<T>()>;
};

struct AnyPointer {
    template <class T>
    operator T*() const;
};

struct AnyUnion {
    template <class T>
    requires std::is_union_v<T>
    operator T() const;
};

template <class T, std::size_t place, std::size_t... index>
constexpr bool hasUnionAt() {
    return requires {
        T{std::conditional_t<index == place, AnyUnion, AnyPointer>()...};
    };
}

template <class T, std::size_t... index>
constexpr bool takesPointers(std::index_sequence<index...> /*members*/) {
    return baseCount<T>() == 0 && requires {
        T{{(void(index), AnyPointer())}...};
    }
    &&!(hasUnionAt<T, index, index...>() || ...);
}

/// Whether it holds only pointers, whose names the compiler can give.
template <class T>
constexpr bool hasMemberNames() {
    constexpr std::size_t count = sizeof(T) / sizeof(void*);
    if constexpr (std::is_aggregate_v<T> && count >= 1 && count < mostFoundMembers) {
        return takesPointers<T>(std::make_index_sequence<count>());
    }
    return false;
}

/// Such as "{price}int32(*GraftWorld,float32);". What not every plugin or compiler can know stands
/// in braces: a struct's size, its members, and what GRAFT_TYPE or GRAFT_ENUM has listed. A text
/// that grows too long is cut.
class Signature {
public:
    constexpr GraftText text() const { return {text_, size_}; }

    template <class Table>
    constexpr void addTable() {
        if constexpr (hasMemberNames<Table>()) {
            addNamedMembers<Table>(std::make_index_sequence<sizeof(Table) / sizeof(void*)>());
        } else if constexpr (ConstantAggregate<Table>) {
            addMembers<Table, mostLevels, mostEntries>(";");
        }
    }

private:
    static constexpr int mostLevels = 3;
    static constexpr std::size_t mostEntries = 256;
    static constexpr std::size_t mostMembers = 64;

    /// Initialises any member that is not an aggregate, and adds its type to the signature.
    template <int levels>
    struct Visitor {
        template <class T>
        requires WholeMember<T>
        constexpr operator T() const {
            signature->add<T, levels>();
            signature->append(separator);
            return T();
        }

        Signature* signature;
        std::string_view separator;
    };

    template <class Table, std::size_t... index>
    constexpr void addNamedMembers(std::index_sequence<index...> /*members*/) {
        const auto named = [this](std::string_view name) {
            append("{");
            append(name);
            append("}");
            return Visitor<mostLevels>{this, ";"};
        };
        [[maybe_unused]] const Table table{named(toView(nameOfMember<Table, index>))...};
    }

    template <class T, int levels, std::size_t most, class... Visitors>
    constexpr void addMembers([[maybe_unused]] std::string_view separator) {
        if constexpr (sizeof...(Visitors) < most && requires {
                          T{Visitors()..., Visitor<levels>()};
                      }) {
            addMembers<T, levels, most, Visitors..., Visitor<levels>>(separator);
        } else if constexpr (sizeof...(Visitors) != 0) {
            [[maybe_unused]] const T value{Visitors{this, separator}...};
        }
    }

    template <class Qualified, int levels>
    constexpr void add() {
        using T = std::remove_cv_t<Qualified>;
        if constexpr (std::is_pointer_v<T> && std::is_function_v<std::remove_pointer_t<T>>) {
            addFunction<levels>(T());
        } else if constexpr (std::is_pointer_v<T> || std::is_reference_v<T>) {
            append("*");
            add<std::conditional_t<std::is_pointer_v<T>, std::remove_pointer_t<T>,
                                   std::remove_reference_t<T>>,
                levels>();
        } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
            addClass<T, levels>();
        } else if constexpr (std::is_enum_v<T>) {
            addEnum<T>();
        } else if constexpr (std::is_arithmetic_v<T>) {
            append(kindOf<T>());
            append(8 * sizeof(T));
        } else {
            append(std::is_void_v<T> ? "void" : "other");
        }
    }

    template <class T>
    static constexpr std::string_view kindOf() {
        if (std::is_floating_point_v<T> || std::is_same_v<T, bool>) {
            return std::is_floating_point_v<T> ? "float" : "bool";
        }
        return std::is_signed_v<T> || std::is_same_v<T, char> ? "int" : "uint";
    }

    template <int levels, class Returned, class... Parameters>
    constexpr void addFunction(Returned (* /*function*/)(Parameters...)) {
        add<Returned, levels>();
        [[maybe_unused]] std::string_view separator;
        append("(");
        ((append(std::exchange(separator, ",")), add<Parameters, levels>()), ...);
        append(")");
    }

    /// One that takes any number of arguments, or has another calling convention.
    template <int levels>
    constexpr void addFunction(bool /*function*/) {
        append("function");
    }

    template <class T>
    constexpr void addEnum() {
        add<std::underlying_type_t<T>, 0>();
        if constexpr (ListedEnum<T>) {
            append("{");
            for (const GraftEnumMember& member : enumeratorsOf<T>.members) {
                append(toView(member.name));
                append("=");
                append(static_cast<std::size_t>(member.value));
                append(" ");
            }
            append("}");
        }
    }

    template <class T, int levels>
    constexpr void addClass() {
        constexpr std::string_view name = spelling<T>();
        append(name.substr(name.rfind(':') + 1));
        // The World's table grows from release to release.
        if constexpr (levels == 0 || std::is_same_v<T, GraftWorld>) {
            return;
        } else if constexpr (isTemplateInstance<T>) {
            addArguments<levels - 1>(static_cast<T*>(nullptr));
        } else if constexpr (requires { sizeof(T); }) {
            append("{");
            append(sizeof(T));
            append(" bytes");
            addContents<T, levels - 1>();
            append("}");
        }
    }

    /// The template itself may not be complete with these.
    template <int levels, template <class...> class Template, class... Arguments>
    constexpr void addArguments(Template<Arguments...>* /*tag*/) {
        append("<");
        ((add<Arguments, levels>(), append(" ")), ...);
        append(">");
    }

    template <class T, int levels>
    constexpr void addContents() {
        if constexpr (Wrapper<T>) {
            append(" of ");
            add<typename T::value_type, levels>();
        } else if constexpr (ConstantAggregate<T>) {
            append("{");
            addMembers<T, levels, mostMembers>(" ");
            append("}");
        }
        append(":");
        if constexpr (Listed<T>) {
            if constexpr (HasMembers<T>) {
                append("{");
                addListed<T, levels>(static_cast<MembersOf<T>*>(nullptr),
                                     std::make_index_sequence<MembersOf<T>::count>());
                append("}");
            }
        }
    }

    template <class T, int levels, class Owners, class... Member, std::size_t... index>
    constexpr void addListed(Members<Owners, Member...>* /*members*/,
                             std::index_sequence<index...> /*places*/) {
        ((append(toView(nameOfMember<T, index>)), append(" "),
          add<std::remove_cv_t<Member>, levels>(), append(" ")),
         ...);
    }

    constexpr void append(std::string_view part) {
        const std::size_t room = sizeof(text_) - size_;
        const char* next = part.data();
        for (std::size_t left = part.size() < room ? part.size() : room; left > 0; --left) {
            text_[size_++] = *next++;
        }
    }

    constexpr void append(std::size_t number) {
        if (number >= 10) {
            append(number / 10);
        }
        append(std::string_view("0123456789").substr(number % 10, 1));
    }

    char text_[16384]{};
    std::size_t size_ = 0;
};

template <class Table>
constexpr Signature signatureOf() {
    Signature signature;
    signature.addTable<Table>();
    return signature;
}

/// It is, unless the table takes a struct with a member that cannot be made at compile time. As a
/// constant it spares the build much code.
template <class Table>
concept HasConstantSignature = requires {
    typename std::bool_constant<(signatureOf<Table>().text().size > 0)>;
};

}  // namespace graft::detail

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
