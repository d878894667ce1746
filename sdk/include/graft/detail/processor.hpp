// What the hot paths ask of the compiler and the processor.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define GRAFT_DETAIL_INLINE [[gnu::always_inline]] inline
#define GRAFT_DETAIL_APART [[gnu::noinline]]
#else
#define GRAFT_DETAIL_INLINE inline
#define GRAFT_DETAIL_APART
#endif

// For code that runs once for each load. It is compiled once, and for size.
#ifdef __GNUC__
#define GRAFT_DETAIL_COLD [[gnu::cold, gnu::noinline]]
#else
#define GRAFT_DETAIL_COLD
#endif

// A second copy of each dense loop is compiled for AVX2, and runs where the processor has it. That
// brings no fused multiply-add, so both copies round alike and a World has the same hash on either.
// With -ffast-math, which lets the compiler regroup sums, they would not. On Windows, g++ does
// not align the stack for such vectors.
#if defined(__GNUC__) && defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX2__) && \
    !defined(_WIN32) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__) &&           \
    !defined(GRAFT_NARROW_LOOPS)
#define GRAFT_DETAIL_WIDE [[gnu::target("avx2")]]
#endif

namespace graft::detail {

#ifdef GRAFT_DETAIL_WIDE
inline bool hasWideVectors() {
    return static_cast<bool>(__builtin_cpu_supports("avx2"));
}
#endif

/// `word` must not be zero.
inline std::size_t lowestBit(std::uint64_t word) {
#ifdef __GNUC__
    return static_cast<std::size_t>(__builtin_ctzll(word));
#else
    std::size_t bit = 0;
    while ((word >> bit & 1U) == 0) {
        ++bit;
    }
    return bit;
#endif
}

}  // namespace graft::detail
