/* Stands in for MinGW's header of this name, which knows only the compilers that it is meant for.
 */
#ifndef _VA_LIST_DEFINED
#define _VA_LIST_DEFINED
typedef __builtin_va_list va_list;
typedef __builtin_va_list __gnuc_va_list;
#endif
