// The two halves of an actor's handle.
#pragma once

#include <graft/abi/base.h>

#include <cstdint>

namespace graft::host {

constexpr std::uint32_t indexOf(GraftActor actor) {
    return static_cast<std::uint32_t>(actor);
}

constexpr std::uint32_t generationOf(GraftActor actor) {
    return static_cast<std::uint32_t>(actor >> 32U);
}

constexpr GraftActor handleOf(std::uint32_t index, std::uint32_t generation) {
    return GraftActor{generation} << 32U | index;
}

}  // namespace graft::host
