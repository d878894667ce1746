#include "tick/command_buffer.hpp"

#include "base/rollback.hpp"

namespace graft::host {
namespace {

/// Set only while this thread runs a task. A plugin's World pointer is the same on every thread, so
/// it cannot lead to the task's buffer.
thread_local CommandBuffer* recording = nullptr;

}  // namespace

CommandBuffer::Recording::Recording(CommandBuffer& buffer)
    : outer_(std::exchange(recording, &buffer)) {}

CommandBuffer::Recording::~Recording() {
    recording = outer_;
}

CommandBuffer* CommandBuffer::recordingFor(const Invoker& invoker) {
    return recording != nullptr && recording->invoker_ == &invoker ? recording : nullptr;
}

const void* CommandBuffer::keep(const Type& type, const void* value) {
    void* const copy = allocate(type.size, type.alignment);
    if (!copyValue(type, copy, value)) {
        return nullptr;
    }
    blocks_.back().type = &type;
    return copy;
}

void CommandBuffer::recordFault(Context& context, const Site& site, const Incident& incident) {
    record([invoker = invoker_, owner = &context, site, kept = keep(&incident, 1),
            reason = std::exchange(reason_, {})] {
        invoker->noteReason(reason);
        invoker->suspend(*owner, site, *kept);
        return GRAFT_OK;
    });
}

void* CommandBuffer::allocate(std::size_t size, std::size_t alignment) {
    makeRoomForOne(blocks_);
    return blocks_.emplace_back(Block{memory_.allocate(size, alignment), size, alignment, nullptr})
        .memory;
}

void CommandBuffer::clear() {
    origin_ = nullptr;
    for (const Block& block : blocks_) {
        if (block.type != nullptr) {
            destroyValue(*block.type, block.memory);
        }
        memory_.deallocate(block.memory, block.size, block.alignment);
    }
    blocks_.clear();
    commands_.clear();
    reason_ = {};
}

}  // namespace graft::host
