// What hooks receive beside their actor. Each is valid during the hook.
#pragma once

#include <graft/abi/component.h>
#include <graft/actor.hpp>
#include <graft/type.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

struct Tick {
    /// Seconds that this tick covers.
    float dt = 0;
    /// The number of the running frame. The first is 1.
    std::uint64_t frame = 0;
    /// Seconds of World time at the end of the running frame.
    double time = 0;
};

class Message {
public:
    Message(GraftWorld* world, const GraftMessageEvent& event) : world_(world), event_(&event) {}

    /// The payload if the message is a `T`, or null.
    template <class T>
    const T* as() const {
        if (event_->type != typeId<T>()) {
            return nullptr;
        }
        if (event_->payload == nullptr) {
            // The plugin forgot to declare `T`. Asking makes the host say so in the log.
            world_->api->checkType(world_, event_->type);
        }
        return static_cast<const T*>(event_->payload);
    }

    /// The stable name of the message's type.
    std::string_view name() const { return detail::toView(event_->name); }

    /// The actor that `send` named as the sender, or the null actor.
    Actor sender() const { return {world_, event_->sender}; }

private:
    GraftWorld* world_;
    const GraftMessageEvent* event_;
};

/// A notified write to one of the actor's components.
class Change {
public:
    explicit Change(const GraftChangeEvent& event) : event_(&event) {}

    /// Whether the written component is a `T`.
    template <class T>
    bool is() const {
        return event_->type == typeId<T>();
    }

    /// The stable name of the written component.
    std::string_view component() const { return detail::toView(event_->component); }

    /// The path of the written field; empty if the whole value was written.
    std::string_view field() const { return detail::toView(event_->field); }

private:
    const GraftChangeEvent* event_;
};

}  // namespace graft
