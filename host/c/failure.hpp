// How an error gets from anywhere in an entry to its caller.
#pragma once

#include <graft/host/result.hpp>

#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>

namespace graft::c {

/// Thrown inside an entry, and caught by `entry`.
struct Failure {
    host::Error error;
};

template <class... Parts>
[[noreturn]] void fail(GraftStatus code, const Parts&... parts) {
    std::string message;
    (message.append(parts), ...);
    throw Failure{{code, std::move(message)}};
}

inline void must(const host::Status& status) {
    if (!status) {
        throw Failure{status.error()};
    }
}

template <class T>
T must(host::Result<T> result) {
    if (!result) {
        throw Failure{result.error()};
    }
    return std::move(*result);
}

/// How often `noteFailure` has been called on this thread.
std::uint64_t failuresOfThisThread();

/// Sets this thread's last error, and gives `code`. `function` may be empty.
GraftStatus noteFailure(GraftStatus code, std::string_view function,
                        std::string_view message) noexcept;

/// Runs the body of the entry `function`, which gives a status or nothing.
template <class Body>
GraftStatus entry(const char* function, Body body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return GRAFT_OK;
        } else {
            return body();
        }
    } catch (const Failure& failure) {
        return noteFailure(failure.error.code, function, failure.error.message);
    } catch (const std::bad_alloc&) {
        return noteFailure(GRAFT_ERROR_OUT_OF_MEMORY, function, "memory ran out");
    } catch (const std::exception& exception) {
        return noteFailure(GRAFT_ERROR_EXCEPTION, function, exception.what());
    } catch (...) {
        return noteFailure(GRAFT_ERROR_EXCEPTION, function, "an exception of an unknown type");
    }
}

}  // namespace graft::c
