#pragma once

#include "base/text.hpp"
#include "guard/thread_gate.hpp"
#include "invoke/memory_reserve.hpp"

#include <graft/host/result.hpp>

#include <new>
#include <string>
#include <string_view>

namespace graft::host {

/// The game thread's latest failure in a World. Calls return a bare code and leave the message
/// here, in a buffer that is reused, so an everyday failure such as a send to a dead actor
/// allocates nothing.
class Errors {
public:
    Errors(const ThreadGate& gate, MemoryReserve& reserve) : gate_(&gate), reserve_(&reserve) {
        message_.reserve(roomForMost);
    }

    /// Returns `code`. With no parts, the message is the code's general meaning. On another thread
    /// the message is dropped.
    template <class... Parts>
    [[gnu::cold, gnu::noinline]] GraftStatus fail(GraftStatus code, const Parts&... parts) {
        if (gate_->onGameThread()) {
            code_ = code;
            message_.clear();
            (appendPart(message_, parts), ...);
        }
        return code;
    }

    GraftStatus fail(const Error& error) {
        if (error.code == GRAFT_ERROR_OUT_OF_MEMORY) {
            reserve_->noteShortage();
        }
        return fail(error.code, error.message);
    }
    GraftStatus check(const Status& status) { return status ? GRAFT_OK : fail(status.error()); }

    /// The failure when an allocation has thrown. It is also the result of the running frame.
    GraftStatus ranOutOfMemory() {
        reserve_->noteShortage();
        return fail(GRAFT_ERROR_OUT_OF_MEMORY);
    }

    /// Runs a step. If memory runs out in it, this gives false, so that later steps still run.
    template <class Step>
    [[gnu::always_inline]] bool attempt(Step step) const {
        try {
            step();
            return true;
        } catch (const std::bad_alloc&) {
            reserve_->noteShortage();
            return false;
        }
    }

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
    MemoryReserve* reserve_;
    GraftStatus code_ = GRAFT_OK;
    std::string message_;
};

}  // namespace graft::host
