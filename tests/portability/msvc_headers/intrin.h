/* clang's header of this name clashes with MinGW's windows.h. These are what libraries ask for. */
#include <immintrin.h>
#include <stdlib.h>

#pragma push_macro("_ReadWriteBarrier")
#undef _ReadWriteBarrier
#include <intrin0.h>
#pragma pop_macro("_ReadWriteBarrier")
