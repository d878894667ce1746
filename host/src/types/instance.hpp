// Making, copying and ending values whose type is known only by its description. These are the only
// callers of a plugin's value operations, and each call has its own guard.
#pragma once

#include "base/small_copy.hpp"
#include "guard/plugin_guard.hpp"
#include "types/copy_by_parts.hpp"
#include "types/default_memory.hpp"
#include "types/type.hpp"

#include <graft/host/result.hpp>

#include <cstring>
#include <memory>

namespace graft::host {

/// Runs `call`, which enters the code that came with the type. False if that fails or crashes.
template <class Call>
[[gnu::noinline]] bool callOwner(const Type& type, const char* operation, Call call) {
    return type.pluginGuard != nullptr ? type.pluginGuard->attempt(operation, type.name, call)
                                       : statusOf(call) == GRAFT_OK;
}

[[nodiscard]] inline bool constructValue(const Type& type, void* target) {
    if (type.ops.construct != nullptr) {
        return callOwner(type, "the constructor",
                         [&type, target] { return type.ops.construct(target); });
    }
    std::memset(target, 0, type.size);
    return true;
}

[[nodiscard]] inline bool copyValue(const Type& type, void* target, const void* source) {
    if (type.ops.copy != nullptr) {
        return type.isCopiedByParts ? copyByParts(type, target, source)
                                    : callOwner(type, "a copy", [&type, target, source] {
                                          return type.ops.copy(target, source);
                                      });
    }
    copyBytes(target, source, type.size);
    return true;
}

/// `source` still has to be destroyed.
[[nodiscard]] inline bool moveValue(const Type& type, void* target, void* source) {
    return type.ops.move != nullptr
               ? callOwner(type, "a move", [&] { return type.ops.move(target, source); })
               : copyValue(type, target, source);
}

/// `source` may be `target`.
[[nodiscard]] inline bool assignValue(const Type& type, void* target, const void* source) {
    if (target == source) {
        return true;
    }
    if (type.ops.assign == nullptr) {
        return copyValue(type, target, source);
    }
    return type.isCopiedByParts ? assignByParts(type, target, source)
                                : callOwner(type, "an assignment", [&type, target, source] {
                                      return type.ops.assign(target, source);
                                  });
}

inline void destroyValue(const Type& type, void* target) {
    if (type.ops.destroy != nullptr) {
        callOwner(type, "the destructor", [&type, target] { type.ops.destroy(target); });
    }
}

/// The error for a value operation that returned false.
Error valueOperationFailed(const Type& type);

/// For an operation that failed in the host, or in the code of another type: has
/// `valueOperationFailed` give that error.
void noteFailure(const Type& type, Error error);

/// How the latest call into the type's code failed, to follow a subject: " crashed: ...".
std::string lastFailureOf(const Type& type);

/// Raw memory for some values of one type.
class ValueMemory {
public:
    ValueMemory() : bytes_(nullptr, Free{}) {}
    ValueMemory(const Type& type, std::size_t count, Memory& memory = defaultMemory());

    void* data() const { return bytes_.get(); }

private:
    struct Free {
        Memory* memory;
        std::size_t size;
        std::size_t alignment;
        void operator()(void* bytes) const { memory->deallocate(bytes, size, alignment); }
    };

    std::unique_ptr<void, Free> bytes_;
};

/// A value with its own memory. It must not outlive the plugin that described its type.
class Instance {
public:
    /// The type's default value, or a copy of `source`.
    static Result<Instance> make(TypePtr type, const void* source = nullptr);

    Instance(const Instance&) = delete;
    Instance(Instance&&) noexcept = default;
    Instance& operator=(const Instance&) = delete;
    Instance& operator=(Instance&&) = delete;
    ~Instance();

    void* data() const { return memory_.data(); }

private:
    Instance(TypePtr type, ValueMemory memory)
        : type_(std::move(type)), memory_(std::move(memory)) {}

    TypePtr type_;
    ValueMemory memory_;
};

}  // namespace graft::host
