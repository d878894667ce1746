/* Debian has SDL's settings for Linux alone. */
#include "SDL_platform.h"

#define HAVE_STDINT_H 1
#define STDC_HEADERS 1
#define SDL_DISABLE_ANALYZE_MACROS /* MinGW lacks one of Microsoft's annotations. */
#define __PRFCHWINTRIN_H           /* Or SDL defines a function that clang has built in. */
