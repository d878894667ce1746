// The checks around each call of a public World.
#pragma once

#include "abi/call_row.hpp"
#include "api/world_impl.hpp"
#include "base/reports.hpp"
#include "world/world_state.hpp"

namespace graft::host {

inline Error notOnGameThread() {
    return {GRAFT_ERROR_WRONG_THREAD,
            "only the game thread may do this, and not from a parallel hook; Runtime::adoptThread "
            "makes another thread the game thread"};
}

/// The error as an `Outcome`: a Status, a Result or a Report.
template <class Outcome>
Outcome failedWith(Error error) {
    if constexpr (std::is_same_v<Outcome, Report>) {
        return refusedFor(std::move(error));
    } else {
        return error;
    }
}

/// The error for a call that an allocation has cut short. `what` follows "memory ran out".
template <class... Parts>
Error outOfMemory(const Parts&... what) {
    try {
        return failure(GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out", what...);
    } catch (const std::bad_alloc&) {
        return {GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};  // A string holds this in itself.
    }
}

/// Gives the result of `call()`, or `outOfMemory`. Between frames a failure frees the reserve.
template <class Body, class... Parts>
auto whileMemoryLasts(const WorldImpl& impl, Body call, const Parts&... what) -> decltype(call()) {
    try {
        return call();
    } catch (const std::bad_alloc&) {
        MemoryReserve& reserve = impl.world().environment().reserve;
        reserve.noteShortage();
        if (!impl.world().invoker().inFrame()) {
            reserve.releaseAll();
        }
        return failedWith<decltype(call())>(outOfMemory(what...));
    }
}

/// Gives the result of `call()`, if this thread may change the World. This records nothing, so the
/// caller has to state whether `call` does: through a row, or through the History.
template <Recorded, class Body>
auto changing(const WorldImpl& impl, Body call) -> decltype(call()) {
    const HostSide hostSide;
    if (!impl.world().environment().gate.onGameThread()) {
        return failedWith<decltype(call())>(notOnGameThread());
    }
    if (!impl.world().get<PluginInstances>().hasEngine()) {  // In the destructor of an old value.
        return failedWith<decltype(call())>(
            failure(GRAFT_ERROR_WRONG_PHASE, "the World is being replaced or ended"));
    }
    auto result = whileMemoryLasts(impl, call);
    impl.world().errors().attempt([&] { impl.world().invoker().collectCrashes(); });
    return result;
}

/// Gives the result of `call()`, if this thread may read the World.
template <class Body>
auto reading(const WorldImpl& impl, Body call) -> decltype(call()) {
    const HostSide hostSide;
    try {
        return impl.world().environment().gate.mayRead()
                   ? call()
                   : failure(GRAFT_ERROR_WRONG_THREAD,
                             "another thread may read only between frames");
    } catch (const std::bad_alloc&) {
        return outOfMemory();
    }
}

/// `changing`, for what cannot be done in a frame or a callback. `what` begins the error.
template <Recorded recorded, class Body>
auto betweenFrames(const WorldImpl& impl, std::string_view what, Body call) -> decltype(call()) {
    return changing<recorded>(impl, [&]() -> decltype(call()) {
        if (impl.host().plugins->isBusy()) {
            return failedWith<decltype(call())>(
                failure(GRAFT_ERROR_WRONG_PHASE, what, " only between frames"));
        }
        return call();
    });
}

}  // namespace graft::host
