// The table behind the handles of the C API. A handle is a number that is never used again.
#pragma once

#include "call_gate.hpp"
#include "failure.hpp"

#include <memory>

namespace graft::c {

/// What a handle stands for. A subclass names its `Handle`, and has a `noun` for messages.
class Object {
public:
    explicit Object(std::shared_ptr<CallGate> gate) : gate_(std::move(gate)) {}
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    /// That of its Runtime.
    const std::shared_ptr<CallGate>& gate() const { return gate_; }

private:
    std::shared_ptr<CallGate> gate_;
};

/// All of these work on any thread. The handle ends with that of `owner`, which may be null.
void* addObject(std::shared_ptr<Object> object, const void* owner);
/// Null if there is none.
std::shared_ptr<Object> findObject(const void* handle);
/// Removes what it owns too, and destroys that first. It allocates nothing.
void removeObject(const void* handle);

template <class Kind>
typename Kind::Handle* addHandle(std::shared_ptr<Kind> object, const void* owner) {
    return static_cast<typename Kind::Handle*>(addObject(std::move(object), owner));
}

template <class Kind>
std::shared_ptr<Kind> objectOf(typename Kind::Handle* handle) {
    if (handle == nullptr) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, "the ", Kind::noun, " is null");
    }
    const std::shared_ptr<Object> found = findObject(handle);
    if (!found) {
        fail(GRAFT_ERROR_STALE_HANDLE, "the ", Kind::noun, " has ended, or was never made");
    }
    std::shared_ptr<Kind> object = std::dynamic_pointer_cast<Kind>(found);
    if (!object) {
        fail(GRAFT_ERROR_INVALID_ARGUMENT, "the handle is not that of a ", Kind::noun);
    }
    return object;
}

/// One call's use of a handle. It fails unless the handle is good and the call is allowed.
template <class Kind>
class Use {
public:
    Use(typename Kind::Handle* handle, Access access)
        : object_(objectOf<Kind>(handle)), call_(*object_->gate(), access) {}

    Kind& object() const { return *object_; }
    /// The C++ API's own object.
    auto& operator*() const { return object_->get(); }
    auto* operator->() const { return &object_->get(); }

private:
    std::shared_ptr<Kind> object_;
    CallGate::Call call_;
};

}  // namespace graft::c
