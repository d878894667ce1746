#pragma once

#include "platform/text.hpp"
#include "platform/thread_gate.hpp"

#include <graft/host/result.hpp>

#include <string>
#include <string_view>

namespace graft::host {

/// The game thread's latest failure in a World. Calls return a bare code and leave the words here,
/// in a buffer that is reused, so an everyday failure such as a send to a dead actor allocates
/// nothing.
class Errors {
public:
    explicit Errors(const ThreadGate& gate) : gate_(&gate) { message_.reserve(roomForMost); }

    /// Returns `code`. With no parts, the message is the code's general meaning. On another thread
    /// the words are dropped.
    template <class... Parts>
    [[gnu::cold, gnu::noinline]] GraftStatus fail(GraftStatus code, const Parts&... parts) {
        if (gate_->onGameThread()) {
            code_ = code;
            message_.clear();
            (appendPart(message_, parts), ...);
        }
        return code;
    }

    GraftStatus fail(const Error& error) { return fail(error.code, error.message); }
    GraftStatus check(const Status& status) { return status ? GRAFT_OK : fail(status.error()); }

    GraftStatus code() const { return code_; }
    std::string_view message() const {
        return message_.empty() ? graftStatusMeaning(code_) : std::string_view(message_);
    }

    /// The outcome of a call that returned `code`.
    Status status(GraftStatus code) const {
        return code >= GRAFT_OK ? Status() : Error{code, std::string(message())};
    }

private:
    static constexpr std::size_t roomForMost = 256;

    const ThreadGate* gate_;
    GraftStatus code_ = GRAFT_OK;
    std::string message_;
};

}  // namespace graft::host
