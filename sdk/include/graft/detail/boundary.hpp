// Turns C++ into what may cross the C ABI: exceptions into codes, callables into user data.
#pragma once

#include <graft/abi/status.h>
#include <graft/detail/processor.hpp>
#include <graft/detail/throw_tracer.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <exception>
#include <new>

// Runs statements that return. If they throw, it returns `onThrow(arguments, text)`. It is a macro,
// since an unoptimised build would emit several functions for each use of a template.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define GRAFT_DETAIL_CATCHING(onThrow, context, ...)                          \
    try {                                                                     \
        __VA_ARGS__;                                                          \
    } catch (const ::graft::detail::ThrowTracer&) {                           \
        return onThrow(context, ""); /* It never matches. */                  \
    } catch (const std::exception& graftException) {                          \
        return onThrow(context, graftException.what());                       \
    } catch (...) {                                                           \
        return onThrow(context, "an exception that is not a std::exception"); \
    }
#else
#define GRAFT_DETAIL_CATCHING(onThrow, context, ...) \
    static_cast<void>(context);                      \
    __VA_ARGS__;
#endif

/// For callbacks. `host` is whatever has a `fail` entry, and is told what was thrown.
#define GRAFT_DETAIL_REPORTING(host, ...) \
    GRAFT_DETAIL_CATCHING(::graft::detail::reportThrown, host, __VA_ARGS__)

/// The same for statements that return nothing.
#define GRAFT_DETAIL_RUN_IN(host, ...) GRAFT_DETAIL_REPORTING(host, __VA_ARGS__; return GRAFT_OK)

/// For value operations, which are given nobody to tell.
#define GRAFT_DETAIL_ATTEMPT(...) \
    GRAFT_DETAIL_CATCHING(::graft::detail::noteThrown, nullptr, __VA_ARGS__; return GRAFT_OK)

namespace graft::detail {

template <class Host>
GRAFT_DETAIL_APART GraftStatus reportThrown(Host* host, const char* what) noexcept {
    return host->api->fail(host, GRAFT_ERROR_EXCEPTION,
                           {what, std::char_traits<char>::length(what)});
}

GRAFT_DETAIL_APART inline GraftStatus noteThrown(std::nullptr_t /*host*/,
                                                 const char* what) noexcept {
    noteExceptionText({what, std::char_traits<char>::length(what)});
    return GRAFT_ERROR_EXCEPTION;
}

template <class Callable>
void releaseCallable(void* userData) noexcept {
    delete static_cast<Callable*>(userData);
}

}  // namespace graft::detail
