// Multiplication that rounds alike with any compiler options but -ffast-math.
#pragma once

#include <type_traits>

namespace graft::detail {

/// Keeps the compiler from seeing how a value was made. It costs no instruction.
template <class Real>
inline Real opaque(Real value) {
#if defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(value));
#elif defined(__GNUC__) && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
    __asm__("" : "+x"(value));
#elif defined(__GNUC__) && defined(__FP_FAST_FMA)
    __asm__("" : "+m"(value));
#endif
    return value;
}

/// `a * b`, which is never fused with an addition. An engine compiles the SDK's headers with its
/// own options, and in a static build the linker may give a plugin the engine's copy of a function.
template <class Real>
constexpr Real product(Real a, std::type_identity_t<Real> b) {
    return std::is_constant_evaluated() ? a * b : opaque(a * b);
}

}  // namespace graft::detail
