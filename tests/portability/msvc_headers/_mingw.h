/* MinGW's headers stand in for Microsoft's. Only this one must be read as g++ would read it. */
#ifndef GRAFT_MSVC_MINGW_H
#define GRAFT_MSVC_MINGW_H

#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include_next <_mingw.h>
#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __GNUC_MINOR__
#define __MINGW_IMPORT extern __declspec(dllimport)

#include <share.h> /* Microsoft's io.h brings this. */

/* libc++ expects these of Microsoft's C library. */
#ifdef __cplusplus
extern "C" float _strtof_l(const char*, char**, struct localeinfo_struct*);
extern "C" long double _strtold_l(const char*, char**, struct localeinfo_struct*);
#endif

#endif
