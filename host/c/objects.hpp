// What the handles of Runtimes and Worlds stand for.
#pragma once

#include "handles.hpp"

#include <graft/host.h>
#include <graft/host/host_library.hpp>
#include <graft/host/runtime.hpp>

#include <optional>

namespace graft::c {

class RuntimeObject final : public Object {
public:
    using Handle = GraftRuntime;
    static constexpr std::string_view noun = "Runtime";

    RuntimeObject(std::shared_ptr<CallGate> calls, host::RuntimeOptions options)
        : Object(std::move(calls)), runtime_(std::in_place, std::move(options)) {
        gate()->open(*runtime_);
    }

    host::Runtime& get() { return *runtime_; }
    void adoptThread() {
        must(runtime_->adoptThread());
        gate()->adoptThread();
    }
    /// On this thread, although another's mistaken call may be the last to hold this object.
    void end() { runtime_.reset(); }

private:
    std::shared_ptr<void> library_ = host::holdHostLibrary();
    std::optional<host::Runtime> runtime_;
};

class WorldObject final : public Object {
public:
    using Handle = GraftHostWorld;
    static constexpr std::string_view noun = "World";

    WorldObject(RuntimeObject& owner, host::World& world)
        : Object(owner.gate()), runtime_(&owner.get()), world_(&world) {}

    host::World& get() const { return *world_; }
    host::Runtime& runtime() const { return *runtime_; }

private:
    host::Runtime* runtime_;
    host::World* world_;
};

using RuntimeUse = Use<RuntimeObject>;
using WorldUse = Use<WorldObject>;

}  // namespace graft::c
