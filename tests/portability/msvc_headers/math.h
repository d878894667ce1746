/* libc++ expects Microsoft's C library to have these as templates, where MinGW has macros. */
#include_next <math.h>

#undef NAN /* A double, where __GNUC__ is not defined. */
#define NAN __builtin_nanf("")

#if defined(__cplusplus) && !defined(GRAFT_MSVC_MATH_H)
#define GRAFT_MSVC_MATH_H
extern "C++" {
template <class Real>
bool isfinite(Real);
template <class Real>
bool isinf(Real);
template <class Real>
bool isnan(Real);
template <class Real>
bool isnormal(Real);
}
#endif
