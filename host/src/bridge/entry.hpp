// What stands between a table's entry and its function: the World, the thread, and exceptions.
#pragma once

#include "bridge/argument_keeper.hpp"
#include "bridge/argument_writer.hpp"
#include "bridge/call.hpp"
#include "bridge/inputs.hpp"
#include "schema/abi_struct.hpp"

#include <exception>
#include <tuple>
#include <type_traits>

namespace graft::host {

/// Where an entry may be called, besides on the game thread.
enum class Access {
    nowhereElse,
    read,     ///< On any thread between frames.
    shared,   ///< The same, and from parallel hooks.
    command,  ///< From parallel hooks, where it is recorded.
    anywhere  ///< The function sees to it.
};

/// The failure on another thread. For a parallel hook it is logged as well, once.
GraftStatus refuseThread(Call call);

template <auto function, Access access, class... Args>
[[gnu::noinline]] GraftStatus callFromElsewhere(Call call, Args... args) {
    [[maybe_unused]] CommandBuffer* const commands = call.commands();
    if constexpr (access == Access::command) {
        if (commands != nullptr) {
            ArgumentKeeper keep(call, *commands);
            const std::tuple<Args...> kept{keep(args)...};
            if (!keep.succeeded()) {
                return GRAFT_ERROR_EXCEPTION;
            }
            std::apply(
                [&](Args... copies) {
                    commands->record([=] { return function(call, copies...); });
                },
                kept);
            return GRAFT_QUEUED;
        }
    } else if constexpr (access != Access::nowhereElse) {
        if (access == Access::anywhere || !call.gate().isBusy() ||
            (access == Access::shared && commands != nullptr)) {
            return function(call, args...);
        }
    }
    return refuseThread(call);
}

/// A wild pointer in an argument is to fault while it is still the plugin's own doing.
template <class Argument>
void readArgumentAhead([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, GraftText>) {
        const std::string_view text = view(argument);
        readAhead(text.empty() ? nullptr : &text.front());
        readAhead(text.empty() ? nullptr : &text.back());
    } else if constexpr (std::is_pointer_v<Argument>) {
        readAhead(argument);
    }
}

/// For a call from outside callbacks on a World that keeps its history.
template <class... Args>
[[gnu::noinline]] GraftStatus callJournaled(GraftStatus (*function)(Call, Args...), AnyEntry entry,
                                            Call call, Args... args) {
    const std::string_view name = inputNameOf(entry);
    if (name.empty()) {
        return function(call, args...);
    }
    Journal& journal = *call.world().journal();
    journal.beforeInput();
    ArgumentWriter write(call, name);
    (write(args), ...);
    const GraftStatus status = function(call, args...);
    journal.afterInput(write.finish(), status);
    return status;
}

template <class... Args>
[[gnu::noinline]] GraftStatus callFromGuardedPlugin(
    GraftWorld* world, Args... args,
    std::type_identity_t<GraftStatus (*)(GraftWorld*, Args...)> again) noexcept {
    readAhead(world);
    (readArgumentAhead(args), ...);
    const HostSide hostSide;
    return again(world, args...);
}

/// Makes a table entry of `function(Call, args...)`. No exception leaves it.
template <auto function, Access access = Access::nowhereElse, class... Args>
GraftStatus entry(GraftWorld* world, Args... args) noexcept {
    if (world == nullptr) {
        return GRAFT_ERROR_INVALID_ARGUMENT;
    }
    if (isInGuardedPlugin()) {
        return callFromGuardedPlugin<Args...>(world, args..., entry<function, access, Args...>);
    }
    const Call call(*static_cast<Context*>(world));
    if (call.context().dispatcher == nullptr) {
        return GRAFT_ERROR_WRONG_PHASE;
    }
    try {
        if ((lacksSize(args) || ...)) [[unlikely]] {
            return call.errors().fail(
                GRAFT_ERROR_INVALID_ARGUMENT,
                "an argument's structSize is 0; set it to the struct's sizeof");
        }
        if (!call.gate().onGameThread()) [[unlikely]] {
            return callFromElsewhere<function, access>(call, args...);
        }
        if constexpr (access == Access::nowhereElse || access == Access::command) {
            if (call.world().journal() != nullptr) [[unlikely]] {
                return callJournaled(function,
                                     reinterpret_cast<AnyEntry>(entry<function, access, Args...>),
                                     call, args...);
            }
        }
        return function(call, args...);
    } catch (const std::exception&) {  // The host's own code throws only when it cannot allocate.
        return call.errors().fail(GRAFT_ERROR_OUT_OF_MEMORY);
    }
}

}  // namespace graft::host
