// What hooks receive beside their actor. Each is valid during the hook.
#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/events.h>
#include <graft/actor.hpp>
#include <graft/datum.hpp>
#include <graft/type.hpp>
#include <graft/vec3.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

namespace detail {

template <class T>
const T* payloadAs(GraftWorld* world, GraftId type, const void* payload) {
    if (type != typeId<T>()) {
        return nullptr;
    }
    if (payload == nullptr) {
        // The plugin forgot to declare `T`. Asking makes the host say so in the log.
        world->api->checkType(world, type);
    }
    return static_cast<const T*>(payload);
}

inline Datum readContent(GraftWorld* world, GraftId type, const GraftContent* content,
                         std::string_view path) {
    Datum datum;
    if (content != nullptr) {
        call<&GraftFieldsApi::readContent>(world, type, content, toText(path), datum.abi());
    }
    return datum;
}

}  // namespace detail

/// The actor's entry in the scene that it comes from. It tests false if there is none.
class SceneEntry {
public:
    SceneEntry(GraftWorld* world, const GraftAwakeEvent& event)
        : world_(world), entry_(event.entry) {}

    explicit operator bool() const { return entry_ != nullptr; }

    /// What stands at a path such as "data.greeting" or "components.game.Health.hp"; or null.
    Datum read(std::string_view path) const {
        Datum datum;
        if (entry_ != nullptr) {
            detail::call<&GraftFieldsApi::readEntry>(world_, entry_, detail::toText(path),
                                                     datum.abi());
        }
        return datum;
    }

private:
    GraftWorld* world_;
    const GraftSceneEntry* entry_;
};

/// What `onMessage` hears.
class Message {
public:
    Message(GraftWorld* world, const GraftMessageEvent& event) : world_(world), event_(&event) {}

    /// The payload if the message is a `T`, or null.
    template <class T>
    const T* as() const {
        return detail::payloadAs<T>(world_, event_->type, event_->payload);
    }

    /// The payload or a part of it by name, whatever its type.
    Datum read(std::string_view path = {}) const {
        return detail::readContent(world_, event_->type, event_->content, path);
    }

    /// The id of the message's type.
    GraftId type() const { return event_->type; }

    /// The stable name of the message's type.
    std::string_view name() const { return detail::toView(event_->name); }

    /// The actor that `send` named as the sender, or the null actor.
    Actor sender() const { return {world_, event_->sender}; }

    /// Whom the engine posted it for. Zero is local.
    std::uint64_t peer() const { return event_->peer; }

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

/// A pair enters once, stays once a frame, and always exits.
enum class ContactPhase : GraftContactPhase {
    enter = GRAFT_CONTACT_ENTER,
    stay = GRAFT_CONTACT_STAY,
    exit = GRAFT_CONTACT_EXIT
};

/// One of the actor's colliders overlaps one of another actor's, and either is a trigger.
struct Trigger {
    ContactPhase phase = ContactPhase::enter;
    /// On exit it may be gone.
    Actor other;
    /// Which of each actor's colliders touch.
    std::uint32_t collider = 0;
    std::uint32_t otherCollider = 0;
};

/// The same for two solid colliders.
struct Collision : Trigger {
    Vec3 point;
    /// From this actor to the other.
    Vec3 normal;
    float depth = 0;
};

/// One of the actor's clips has passed a marker.
struct AnimationEvent {
    std::string_view clip;
    std::string_view marker;
};

/// An editor tries out the environment.
class Preview {
public:
    Preview(GraftWorld* world, const GraftPreviewEvent& event) : world_(world), event_(&event) {}

    /// False means: put the authored look back.
    bool on() const { return event_->on != 0; }

    /// The settings if they are a `T`, or null.
    template <class T>
    const T* as() const {
        return detail::payloadAs<T>(world_, event_->type, event_->settings);
    }

    /// The settings or a part of them by name, whatever their type; null if there are none.
    Datum read(std::string_view path = {}) const {
        return detail::readContent(world_, event_->type, event_->content, path);
    }

private:
    GraftWorld* world_;
    const GraftPreviewEvent* event_;
};

/// A scene was loaded or a layer presented, and its actors have started.
struct Ready {
    enum class Kind : GraftReadyKind { scene = GRAFT_READY_SCENE, layer = GRAFT_READY_LAYER };

    Kind kind = Kind::scene;
    std::string_view name;
};

/// Why a queued call failed, for an `onRefused` observer.
struct Refusal {
    /// The type that the call named, to compare with `typeId<T>()`; or zero.
    GraftId type = 0;
    GraftStatus status = GRAFT_OK;
    std::string_view message;
};

}  // namespace graft

#include <graft/restore_macros.h>
