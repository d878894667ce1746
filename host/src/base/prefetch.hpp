#pragma once

namespace graft::host {

/// Starts to bring memory into the cache, and does not wait for it. Any address will do.
inline void prefetchLine([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    asm volatile("");  // Or g++ drops the call of a function that does nothing else.
#endif
}

}  // namespace graft::host
