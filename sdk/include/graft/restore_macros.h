/* Defines again the macros that hide_macros.h has hidden. */

/* Qt */
#pragma pop_macro("emit")
#pragma pop_macro("slots")
#pragma pop_macro("signals")
#pragma pop_macro("foreach")
#pragma pop_macro("forever")

/* X11 */
#pragma pop_macro("Status")
#pragma pop_macro("None")
#pragma pop_macro("Bool")
#pragma pop_macro("Always")

/* Unreal */
#pragma pop_macro("check")
#pragma pop_macro("verify")

/* windows.h */
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("small")
