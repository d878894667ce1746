// Unlike `[[likely]]`, these hold for each part of a condition. Otherwise g++ takes a path behind
// many tests for one that never runs, and compiles it for size.
#pragma once

#ifdef __GNUC__
#define GRAFT_USUALLY(...) (__builtin_expect(static_cast<long>(__VA_ARGS__), 1) != 0)
#define GRAFT_RARELY(...) (__builtin_expect(static_cast<long>(__VA_ARGS__), 0) != 0)
#else
#define GRAFT_USUALLY(...) (__VA_ARGS__)
#define GRAFT_RARELY(...) (__VA_ARGS__)
#endif
