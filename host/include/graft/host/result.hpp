#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/status.h>

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace graft::host {

/// Why a call failed.
struct Error {
    /// One of the GRAFT_ERROR_ codes.
    GraftStatus code = GRAFT_ERROR_INVALID_ARGUMENT;
    /// What failed, on what, and where possible what to do.
    std::string message;
};

/// A value, or the reason why there is none. It tests true if it has the value.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    /// These throw std::bad_variant_access on the wrong kind of result.
    T& operator*() { return std::get<0>(state_); }
    const T& operator*() const { return std::get<0>(state_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

/// Success, or the reason for a failure. It tests true on success.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_.has_value(); }

    /// Throws std::bad_optional_access on success.
    const Error& error() const { return error_.value(); }

private:
    std::optional<Error> error_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
