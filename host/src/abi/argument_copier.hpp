#pragma once

#include "abi/call.hpp"

namespace graft::host {

/// Copies the arguments of a parallel hook's call, in their order, so that it can run later.
class ArgumentCopier {
public:
    ArgumentCopier(Call call, CommandBuffer& commands) : call_(call), commands_(&commands) {}

    /// Whether no copy threw.
    bool succeeded() const { return succeeded_; }

    std::uint32_t operator()(std::uint32_t number) { return number; }
    std::uint64_t operator()(std::uint64_t number) { return previous_ = number; }
    GraftText operator()(GraftText text) { return abiText(commands_->keep(view(text))); }
    /// In every entry, a value comes right after the id of its type.
    const void* operator()(const void* value) { return copyValue(previous_, value); }
    const GraftSpawn* operator()(const GraftSpawn* spawn);
    const GraftMessage* operator()(const GraftMessage* message);
    /// A queued spawn has no handle yet, so the result is null.
    GraftActor* operator()(GraftActor* result);

private:
    const void* copyValue(GraftId type, const void* value);

    Call call_;
    CommandBuffer* commands_;
    std::uint64_t previous_ = 0;
    bool succeeded_ = true;
};

}  // namespace graft::host
