/* Hides the macros of other libraries that have ordinary words for names, until restore_macros.h.
 *
 * Graft's C++ headers lie between the two. So may your own code, where it needs such a name:
 *
 *     #include <graft/hide_macros.h>
 *     void ring(graft::World world) { world.emit(Bell{}); }
 *     #include <graft/restore_macros.h>
 *
 * The pairs nest, so neither header has an include guard. Do not include one of those libraries
 * between them, since its macros would end with the pair. */

/* Qt */
#pragma push_macro("emit")
#undef emit
#pragma push_macro("slots")
#undef slots
#pragma push_macro("signals")
#undef signals
#pragma push_macro("foreach")
#undef foreach
#pragma push_macro("forever")
#undef forever

/* X11 */
#pragma push_macro("Status")
#undef Status
#pragma push_macro("None")
#undef None
#pragma push_macro("Bool")
#undef Bool
#pragma push_macro("Always")
#undef Always

/* Unreal */
#pragma push_macro("check")
#undef check
#pragma push_macro("verify")
#undef verify

/* windows.h */
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("near")
#undef near
#pragma push_macro("far")
#undef far
#pragma push_macro("small")
#undef small
