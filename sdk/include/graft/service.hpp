// A service is a table of functions that one plugin offers to all others:
//
//     struct Dice { int (*roll)(GraftWorld*, int sides); };   // in a shared header
//     GRAFT_SERVICE(Dice, "dice.Dice", 1);
//
//     int roll(graft::World world, int sides);                // in the provider
//     plugin.service(Dice{.roll = graft::exported<roll>});
//
//     world.service<Dice>().call(&Dice::roll, 6);             // in a consumer
//
// The World that a function gets is the provider's view. A later version of a table only adds
// members at its end. Any other change waits until the provider and all consumers have it.
#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/boundary.hpp>
#include <graft/detail/call.hpp>
#include <graft/detail/signature.hpp>
#include <graft/world.hpp>

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace graft {

/// Where a service may be called: on the game thread alone, or also from parallel hooks.
enum class Threads { game, any };

/// A service's stable name, and the version of its table.
struct ServiceName {
    std::string_view text;
    std::uint32_t version = 0;
};

/// What GRAFT_SERVICE said of `Table`.
template <class Table>
constexpr ServiceName serviceName() {
    return graftServiceName(GraftListing<Table>{});
}

// Each build needs a list of its own.
#ifdef __ELF__
#pragma GCC visibility push(hidden)
#endif

namespace detail {

/// One for each service that the library's code can call. They list themselves as it is loaded.
class ServiceUse {
public:
    explicit ServiceUse(void (*declare)(GraftRegistrar*)) noexcept
        : declare_(declare), next_(std::exchange(first, this)) {}

    static void declareAll(GraftRegistrar* registrar) {
        for (const ServiceUse* use = first; use != nullptr; use = use->next_) {
            use->declare_(registrar);
        }
    }

private:
    static inline const ServiceUse* first = nullptr;

    void (*declare_)(GraftRegistrar*);
    const ServiceUse* next_;
};

template <class Table, bool isOffered>
void declareSignature(GraftRegistrar* registrar) {
    constexpr GraftText name = toText(serviceName<Table>().text);
    GraftServiceSignature desc{sizeof(GraftServiceSignature), isOffered ? 1U : 0U, name, {}};
    if constexpr (HasConstantSignature<Table>) {
        static constexpr Signature signature = signatureOf<Table>();
        desc.text = signature.text();
        registrar->api->addSignature(registrar, &desc);
    } else {
        const Signature signature = signatureOf<Table>();
        desc.text = signature.text();
        registrar->api->addSignature(registrar, &desc);
    }
}

template <class Returned>
Returned faultWith(GraftWorld* world, const char* what) {
    call<&GraftServicesApi::fault>(world, toText(what));
    return Returned();
}

template <class Table>
inline const ServiceUse serviceUse{&declareSignature<Table, false>};

}  // namespace detail

#ifdef __ELF__
#pragma GCC visibility pop
#endif

/// A consumer's handle. It stays good while its provider is reloaded, away or not yet loaded.
template <class Table>
class Service {
public:
    Service() = default;
    explicit Service(GraftWorld* world) : world_(world) {}

    /// Whether it can be called now. If not, World::lastError says why.
    explicit operator bool() const { return find().table != nullptr; }

    /// Calls one of its functions. If it cannot be called, this gives a default result.
    template <class Returned, class... Parameters>
    Returned call(Returned (*Table::*function)(GraftWorld*, Parameters...),
                  std::type_identity_t<Parameters>... arguments) const {
        const Found found = find();
        const auto* table = static_cast<const Table*>(found.table);
        return table != nullptr && table->*function != nullptr
                   ? (table->*function)(found.provider, arguments...)
                   : Returned();
    }

private:
    struct Found {
        const void* table = nullptr;
        GraftWorld* provider = nullptr;
    };

    Found find() const {
        constexpr ServiceName name = serviceName<Table>();
        constexpr GraftId id = idOf(name.text);
        [[maybe_unused]] const void* const listed = &detail::serviceUse<Table>;
        Found found;
        detail::call<&GraftServicesApi::find>(
            world_, id, name.version, std::uint32_t{sizeof(Table)}, &found.table, &found.provider);
        return found;
    }

    GraftWorld* world_ = nullptr;
};

/// Makes an entry of a table from `function(World, arguments...)`. If that throws, its plugin is
/// suspended, and the consumer gets a default result.
template <auto function, class... Arguments>
auto exported(GraftWorld* world, Arguments... arguments) noexcept
    -> std::invoke_result_t<decltype(function), World, Arguments...> {
    using Returned [[maybe_unused]] = std::invoke_result_t<decltype(function), World, Arguments...>;
    GRAFT_DETAIL_CATCHING(detail::faultWith<Returned>, world,
                          return function(World(world), arguments...))
}

}  // namespace graft

/// Gives a table its stable name and its version. Write it where GRAFT_TYPE would stand.
#define GRAFT_SERVICE(Table, stableName, version)                                           \
    [[maybe_unused]] constexpr ::graft::ServiceName graftServiceName(GraftListing<Table>) { \
        return {stableName, version};                                                       \
    }                                                                                       \
    static_assert(std::is_trivially_copyable_v<Table>, "graft: a service is a plain table")

#include <graft/restore_macros.h>
