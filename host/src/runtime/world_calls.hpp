// The checks around each call of a public World.
#pragma once

#include "dispatch/dispatcher.hpp"
#include "runtime/threads.hpp"
#include "runtime/world_home.hpp"

namespace graft::host {

/// What a call that gives an `Outcome` gives when it fails.
template <class Outcome>
Outcome failedWith(Error error) {
    if constexpr (std::is_same_v<Outcome, Report>) {
        return refusedFor(std::move(error));
    } else {
        return error;
    }
}

/// Each gives what `call()` does, if this thread may change the World, or read it.
template <class Call>
auto changing(const WorldHome& home, Call call) -> decltype(call()) {
    const HostSide hostSide;
    if (!home.world().environment().gate.onGameThread()) {
        return failedWith<decltype(call())>(notOnGameThread());
    }
    auto result = call();
    home.world().invoker().collectCrashes();
    return result;
}

template <class Call>
auto reading(const WorldHome& home, Call call) -> decltype(call()) {
    const HostSide hostSide;
    return home.world().environment().gate.mayRead() ? call() : notBetweenFrames();
}

/// The same for what cannot be done in a frame or a callback.
template <class Call>
auto betweenFrames(const WorldHome& home, std::string_view what, Call call) -> decltype(call()) {
    return changing(home, [&]() -> decltype(call()) {
        if (home.host().installation->isBusy()) {
            return failedWith<decltype(call())>(
                failure(GRAFT_ERROR_WRONG_PHASE, what, " only between frames"));
        }
        return call();
    });
}

}  // namespace graft::host
