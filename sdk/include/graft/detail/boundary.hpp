// Turns C++ into what may cross the C ABI: exceptions into codes, callables into user data.
#pragma once

#include <graft/abi/status.h>
#include <graft/detail/processor.hpp>
#include <graft/detail/throw_tracer.hpp>
#include <graft/type.hpp>

#include <exception>
#include <new>

namespace graft::detail {

/// Returns what `body` does, or if it throws, what `onThrow` makes of the text.
template <class Body, class OnThrow>
GRAFT_DETAIL_INLINE auto catching(Body&& body, [[maybe_unused]] OnThrow onThrow) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        return body();
    } catch (const ThrowTracer&) {
        return onThrow("");  // It never matches.
    } catch (const std::exception& exception) {
        return onThrow(exception.what());
    } catch (...) {
        return onThrow("an exception that is not a std::exception");
    }
#else
    return body();
#endif
}

/// For callbacks. `host` is whatever has a `fail` entry, and is told what was thrown.
template <class Host, class Body>
GRAFT_DETAIL_INLINE GraftStatus reportingTo(Host* host, Body&& body) noexcept {
    return catching(body, [host](const char* what) {
        return host->api->fail(host, GRAFT_ERROR_EXCEPTION, toText(what));
    });
}

/// The same for a callback that returns nothing.
template <class Host, class Body>
GRAFT_DETAIL_INLINE GraftStatus runIn(Host* host, Body&& body) noexcept {
    return reportingTo(host, [&]() -> GraftStatus {
        body();
        return GRAFT_OK;
    });
}

/// For value operations, which are given nobody to tell.
template <class Body>
GraftStatus attempt(Body&& body) noexcept {
    return catching(
        [&]() -> GraftStatus {
            body();
            return GRAFT_OK;
        },
        [](const char* what) -> GraftStatus {
            noteExceptionText(toText(what));
            return GRAFT_ERROR_EXCEPTION;
        });
}

template <class Callable>
void releaseCallable(void* userData) noexcept {
    delete static_cast<Callable*>(userData);
}

}  // namespace graft::detail
