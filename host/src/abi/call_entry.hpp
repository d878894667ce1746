// Makes the C entry of a row. An entry checks the World and the thread, records the call, and stops
// exceptions. The rare paths are templates of the signature alone, so that entries share them.
#pragma once

#include "abi/argument_copier.hpp"
#include "abi/argument_reader.hpp"
#include "abi/argument_writer.hpp"
#include "abi/call_row.hpp"
#include "types/abi_struct.hpp"

#include <exception>
#include <limits>
#include <tuple>
#include <type_traits>

namespace graft::host {

/// Queues the call of a parallel hook, with copies of its arguments.
template <class... Args>
[[gnu::noinline]] GraftStatus queueCommand(Call call, Args... args, RunCall<Args...> run) {
    CommandBuffer* const commands = call.commands();
    if (commands == nullptr) {
        return refuseThread(call);
    }
    ArgumentCopier copy(call, *commands);
    const std::tuple<Call, Args...> copied{call, copy(args)...};
    if (!copy.succeeded()) {
        return GRAFT_ERROR_EXCEPTION;
    }
    std::apply([&](auto... copies) { commands->record([=] { return run(copies...); }); }, copied);
    return GRAFT_QUEUED;
}

template <Access access, class... Args>
[[gnu::noinline]] GraftStatus readFromOtherThread(Call call, Args... args, RunCall<Args...> run) {
    return !call.gate().isBusy() || (access == Access::shared && call.commands() != nullptr)
               ? run(call, args...)
               : refuseThread(call);
}

/// A wild pointer in an argument has to fault while the fault is still the plugin's.
template <class Argument>
[[gnu::always_inline]] inline void touchArgument([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, GraftText>) {
        const std::string_view text = view(argument);
        touchByte(text.empty() ? nullptr : &text.front());
        touchByte(text.empty() ? nullptr : &text.back());
    } else if constexpr (std::is_pointer_v<Argument>) {
        touchByte(argument);
    }
}

template <class... Args>
[[gnu::noinline]] GraftStatus callJournaled(Call call, Args... args, RunCall<Args...> run,
                                            const char* key) {
    return journaled(
        call, {rowWithKey(key).name, true}, [&] { return run(call, args...); }, args...);
}

template <class... Args>
[[gnu::noinline]] GraftStatus repeatEntry(GraftStatus (*enter)(GraftWorld*, Args...),
                                          Context& caller, ArgumentReader& reader) {
    const std::tuple<GraftWorld*, Args...> arguments{&caller, reader.next<Args>()...};
    return reader.succeeded() ? std::apply(enter, arguments) : GRAFT_OK;
}

inline std::string_view viewIfText(GraftText text) {
    return view(text);
}

auto viewIfText(auto other) {
    return other;
}

/// Runs a subsystem's method as a row's function. A method that gives nothing succeeds.
template <auto method, class Owner, class... Args>
[[gnu::always_inline]] inline GraftStatus callMethod(Owner& owner, Args... args) {
    if constexpr (std::is_void_v<decltype((owner.*method)(viewIfText(args)...))>) {
        (owner.*method)(viewIfText(args)...);
        return GRAFT_OK;
    } else {
        return (owner.*method)(viewIfText(args)...);
    }
}

/// What a planned function gives if no plan covers the call.
inline constexpr GraftStatus unplanned = std::numeric_limits<GraftStatus>::max();

/// Has `run(Call, Args...)`, for a row's function or method.
template <auto function, class... Args>
struct RowFunction : WithSubsystems<Call, function> {};

template <class Owner, class Signature, Signature Owner::*method, class... Args>
struct RowFunction<method, Args...> : WithSubsystems<Call, callMethod<method, Owner, Args...>> {};

template <auto member, auto function, Access access, Recorded recorded, auto planned,
          class = decltype(member)>
class EntryMaker;

template <auto member, auto function, Access access, Recorded recorded, auto planned, class Api,
          class... Args>
class EntryMaker<member, function, access, recorded, planned,
                 GraftStatus (*Api::*)(GraftWorld*, Args...)> {
    static_assert(recorded == Recorded::no || access == Access::gameThread ||
                      access == Access::command,
                  "only the game thread may change a World");

public:
    static constexpr TableEntry<Api> make() {
        TableEntry<Api> made{[](Api& api) { api.*member = enter; }, {}};
        if constexpr (recorded == Recorded::yes) {
            made.code = {&rowKey<member>, &run, [](Context& caller, ArgumentReader& reader) {
                             return repeatEntry<Args...>(enter, caller, reader);
                         }};
        }
        return made;
    }

private:
    /// No exception leaves it.
    [[gnu::always_inline]] static GraftStatus asHost(GraftWorld* world, Args... args) noexcept {
        if (world == nullptr) {
            return GRAFT_ERROR_INVALID_ARGUMENT;
        }
        HostSide hostSide([=] {
            touchByte(world);
            (touchArgument(args), ...);
        });
        const Call call(*static_cast<Context*>(world));
        try {
            if constexpr (hasPlan) {
                if (call.context().lookup.isOpenToThisThread() && !(lacksSize(args) || ...) &&
                    call.journal() == nullptr) {
                    const GraftStatus status = WithSubsystems<Call, planned>::run(call, args...);
                    if (status != unplanned) {
                        return status;
                    }
                }
                return checkAndRunAlone(call, args...);
            } else {
                return checkAndRun(call, args...);
            }
        } catch (const std::exception&) {  // The host throws only when it cannot allocate.
            return call.errors().ranOutOfMemory();
        }
    }
    static GraftStatus enterPlainly(GraftWorld* world, Args... args) noexcept {
        return asHost(world, args...);
    }
    [[gnu::flatten]] static GraftStatus enterByPlan(GraftWorld* world, Args... args) noexcept {
        return asHost(world, args...);
    }

    [[gnu::always_inline]] static GraftStatus checkAndRun(Call call, Args... args) {
        if (call.context().world == nullptr) {
            return GRAFT_ERROR_WRONG_PHASE;
        }
        if ((lacksSize(args) || ...)) [[unlikely]] {
            return call.errors().fail(
                GRAFT_ERROR_INVALID_ARGUMENT,
                "an argument's structSize is 0; set it to the struct's sizeof");
        }
        if (access != Access::anywhere && !call.gate().onGameThread()) [[unlikely]] {
            if constexpr (access == Access::command) {
                return queueCommand<Args...>(call, args..., run);
            } else if constexpr (access == Access::gameThread) {
                return refuseThread(call);
            } else {
                return readFromOtherThread<access, Args...>(call, args..., run);
            }
        }
        if constexpr (recorded == Recorded::yes) {
            if (call.journal() != nullptr) [[unlikely]] {
                return callJournaled<Args...>(call, args..., run, &rowKey<member>);
            }
        }
        return RowFunction<function, Args...>::run(call, args...);
    }
    [[gnu::noinline, gnu::cold]] static GraftStatus checkAndRunAlone(Call call, Args... args) {
        return checkAndRun(call, args...);
    }

    static constexpr bool hasPlan = !std::is_null_pointer_v<decltype(planned)>;
    /// What the C table holds.
    static constexpr GraftStatus (*enter)(GraftWorld*, Args...) = [] {
        if constexpr (hasPlan) {
            return &enterByPlan;
        } else {
            return &enterPlainly;
        }
    }();
    static constexpr RunCall<Args...> run = RowFunction<function, Args...>::run;
};

/// The entry of a row: `member` of a C table runs `function`, which is a subsystem's method or has
/// the parameters that WithSubsystems describes.
///
/// A call that gameplay makes for many actors also has `planned`, a second such function. The entry
/// tries it first, for a running plugin on the game thread, and inlines all that it calls. If it
/// gives `unplanned`, it must have changed nothing.
template <auto member, auto function, Access access, Recorded recorded, auto planned = nullptr>
inline constexpr auto entry = EntryMaker<member, function, access, recorded, planned>::make();

}  // namespace graft::host
