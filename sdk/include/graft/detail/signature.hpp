// Spells a service's table as abi/services.h asks, in the same way under every compiler.
#pragma once

#include <graft/abi/registrar.h>
#include <graft/abi/world.h>
#include <graft/detail/member_names.hpp>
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

/// Such as "{price}int32(*GraftWorld,float32);". What not every plugin or compiler can know stands
/// in braces: a struct's size, its members, and what GRAFT_TYPE or GRAFT_ENUM has listed. A text
/// that grows too long is cut.
class Signature {
public:
    GraftText text() const { return {text_, size_}; }

    template <class Table>
    void addTable() {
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
        operator T() const {
            signature->add<T, levels>();
            signature->append(separator);
            return T();
        }

        Signature* signature;
        std::string_view separator;
    };

    template <class Table, std::size_t... index>
    void addNamedMembers(std::index_sequence<index...> /*members*/) {
        const auto named = [this](std::string_view name) {
            append("{");
            append(name);
            append("}");
            return Visitor<mostLevels>{this, ";"};
        };
        [[maybe_unused]] const Table table{named(memberName<Table, index>())...};
    }

    template <class T, int levels, std::size_t most, class... Visitors>
    void addMembers([[maybe_unused]] std::string_view separator) {
        if constexpr (sizeof...(Visitors) < most && requires {
                          T{Visitors()..., Visitor<levels>()};
                      }) {
            addMembers<T, levels, most, Visitors..., Visitor<levels>>(separator);
        } else if constexpr (sizeof...(Visitors) != 0) {
            [[maybe_unused]] const T value{Visitors{this, separator}...};
        }
    }

    template <class Qualified, int levels>
    void add() {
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
    void addFunction(Returned (* /*function*/)(Parameters...)) {
        add<Returned, levels>();
        [[maybe_unused]] std::string_view separator;
        append("(");
        ((append(std::exchange(separator, ",")), add<Parameters, levels>()), ...);
        append(")");
    }

    /// One that takes any number of arguments, or has another calling convention.
    template <int levels>
    void addFunction(bool /*function*/) {
        append("function");
    }

    template <class T>
    void addEnum() {
        add<std::underlying_type_t<T>, 0>();
        if constexpr (ListedEnum<T>) {
            append("{");
            graftEnumMembers(GraftListing<T>{}, [this](GraftKind /*kind*/, auto... member) {
                ((this->append(member.name), this->append("="),
                  this->append(static_cast<std::size_t>(member.value)), this->append(" ")),
                 ...);
            });
            append("}");
        }
    }

    template <class T, int levels>
    void addClass() {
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
    void addArguments(Template<Arguments...>* /*tag*/) {
        append("<");
        ((add<Arguments, levels>(), append(" ")), ...);
        append(">");
    }

    template <class T, int levels>
    void addContents() {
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
            append("{");
            graftTypeMembers(GraftListing<T>{}, [this](auto... member) {
                (this->addListed<levels>(member.name, member.value), ...);
            });
            append("}");
        }
    }

    template <int levels, class Member, class Owner>
    void addListed(std::string_view name, Member Owner::* /*member*/) {
        append(name);
        append(" ");
        add<Member, levels>();
        append(" ");
    }

    void append(std::string_view part) { size_ += part.copy(text_ + size_, sizeof(text_) - size_); }

    void append(std::size_t number) {
        if (number >= 10) {
            append(number / 10);
        }
        append(std::string_view("0123456789").substr(number % 10, 1));
    }

    char text_[16384]{};
    std::size_t size_ = 0;
};

}  // namespace graft::detail

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
