#pragma once

#include "registry/catalog.hpp"

#include <graft/host/value.hpp>

namespace graft::host {

/// Hears of all that changes a World from outside its callbacks, so that it can be done again.
class Journal {
public:
    /// Around each such change. `input` is a list: the name of the call, and its arguments.
    virtual void beforeInput() = 0;
    virtual void afterInput(const Value& input, GraftStatus status) = 0;

    /// The address of a resource has been given out, so it may change at any time.
    virtual void lend(TypeIndex resource) = 0;
    /// The inputs that repeat what has been written to lent resources since the last input. It is
    /// then for the caller to keep them.
    virtual Value::List takeLentWrites() = 0;

protected:
    Journal() = default;
    Journal(const Journal&) = default;
    Journal& operator=(const Journal&) = default;
    ~Journal() = default;
};

/// Whether a call that ends with this status can have changed the World.
constexpr bool mayHaveChanged(GraftStatus status) {
    return status >= GRAFT_OK || status == GRAFT_ERROR_AWAKE_FAILED ||
           status == GRAFT_ERROR_VETOED || status == GRAFT_ERROR_EXCEPTION ||
           status == GRAFT_ERROR_FAULT;
}

/// Gives the Status or Result of `call()`, which the journal, if there is one, hears of as
/// `describe()`.
template <class Describe, class Call>
auto journaled(Journal* journal, Describe describe, Call call) -> decltype(call()) {
    if (journal == nullptr) {
        return call();
    }
    journal->beforeInput();
    const Value input = describe();
    auto outcome = call();
    journal->afterInput(input, outcome ? GraftStatus{GRAFT_OK} : outcome.error().code);
    return outcome;
}

}  // namespace graft::host
