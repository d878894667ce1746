// Requests to Callgrind. Each does nothing unless the program runs under it.
#pragma once

#ifdef BENCH_WITH_CALLGRIND
#include <valgrind/callgrind.h>
#endif

namespace callgrind {

#ifdef BENCH_WITH_CALLGRIND
inline constexpr bool isBuiltIn = true;

inline bool isRunning() {
    return RUNNING_ON_VALGRIND != 0;
}

/// Begins or ends a stretch whose instructions count.
inline void toggleCounting() {
    CALLGRIND_TOGGLE_COLLECT;
}

/// Forgets what has been counted.
inline void reset() {
    CALLGRIND_ZERO_STATS;
}

/// Writes what has been counted to the next numbered file.
inline void dump(const char* title) {
    CALLGRIND_DUMP_STATS_AT(title);
}
#else
inline constexpr bool isBuiltIn = false;

inline bool isRunning() {
    return false;
}
inline void toggleCounting() {}
inline void reset() {}
inline void dump(const char* /*title*/) {}
#endif

}  // namespace callgrind
