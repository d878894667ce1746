// GRAFT_DETAIL_MAP(f, arg, a, b) expands to `f(arg, a), f(arg, b)`, for up to 256 items.
#pragma once

// The preprocessor does not recurse, so each step leaves the next one unexpanded, and the rescans
// drive them.
#define GRAFT_DETAIL_RESCAN(...) \
    GRAFT_DETAIL_RESCAN64(       \
        GRAFT_DETAIL_RESCAN64(GRAFT_DETAIL_RESCAN64(GRAFT_DETAIL_RESCAN64(__VA_ARGS__))))
#define GRAFT_DETAIL_RESCAN64(...) \
    GRAFT_DETAIL_RESCAN16(         \
        GRAFT_DETAIL_RESCAN16(GRAFT_DETAIL_RESCAN16(GRAFT_DETAIL_RESCAN16(__VA_ARGS__))))
#define GRAFT_DETAIL_RESCAN16(...) \
    GRAFT_DETAIL_RESCAN4(GRAFT_DETAIL_RESCAN4(GRAFT_DETAIL_RESCAN4(__VA_ARGS__)))
#define GRAFT_DETAIL_RESCAN4(...) \
    GRAFT_DETAIL_RESCAN1(GRAFT_DETAIL_RESCAN1(GRAFT_DETAIL_RESCAN1(__VA_ARGS__)))
#define GRAFT_DETAIL_RESCAN1(...) __VA_ARGS__

#define GRAFT_DETAIL_CALL ()
#define GRAFT_DETAIL_NEXT_STEP() GRAFT_DETAIL_STEP
#define GRAFT_DETAIL_STEP(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_NEXT_STEP GRAFT_DETAIL_CALL(f, arg, __VA_ARGS__))

// The rescans are slow, so a short list does without them.
#define GRAFT_DETAIL_MAP(f, arg, ...) __VA_OPT__(GRAFT_DETAIL_MAP1(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP1(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP2(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP2(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP3(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP3(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP4(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP4(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP5(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP5(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP6(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP6(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP7(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP7(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP8(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP8(f, arg, item, ...) \
    f(arg, item) __VA_OPT__(, GRAFT_DETAIL_MAP9(f, arg, __VA_ARGS__))
#define GRAFT_DETAIL_MAP9(f, arg, ...) GRAFT_DETAIL_RESCAN(GRAFT_DETAIL_STEP(f, arg, __VA_ARGS__))
