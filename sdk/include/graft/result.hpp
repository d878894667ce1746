#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/world.h>

#include <string_view>

namespace graft {

/// What a call that can fail returns. It tests true unless the call failed.
class Result {
public:
    /// For a status that a call through the C ABI has given.
    Result(GraftWorld* world, GraftStatus status) : world_(world), status_(status) {}

    explicit operator bool() const { return status_ >= GRAFT_OK; }

    /// Whether the call was made in a callback or a parallel hook, and takes effect later.
    bool queued() const { return status_ == GRAFT_QUEUED; }

    /// GRAFT_OK, GRAFT_QUEUED, or one of the GRAFT_ERROR_ codes.
    GraftStatus status() const { return status_; }

    /// Says what failed. Read it before the next call into the World.
    std::string_view message() const {
        GraftStatus code = GRAFT_OK;
        GraftText text{};
        if (!*this && world_ != nullptr &&
            world_->api->lastError(world_, &code, &text) == GRAFT_OK && code == status_) {
            return {text.data, text.size};
        }
        return graftStatusMeaning(status_);
    }

private:
    GraftWorld* world_;
    GraftStatus status_;
};

}  // namespace graft

#include <graft/restore_macros.h>
