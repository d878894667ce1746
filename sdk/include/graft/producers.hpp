#pragma once
#include <graft/hide_macros.h>

#include <graft/actor.hpp>
#include <graft/detail/call.hpp>
#include <graft/events.hpp>

#include <cstdint>
#include <string_view>

namespace graft {

/// A pair with a trigger in it raises `onTrigger`, and any other `onCollision`.
enum class ColliderKind : GraftColliderKind {
    dynamicBody = GRAFT_COLLIDER_DYNAMIC,
    staticBody = GRAFT_COLLIDER_STATIC,
    trigger = GRAFT_COLLIDER_TRIGGER
};

/// One side of a Contact.
struct Collider {
    Actor actor;
    /// Tells the colliders of one actor apart.
    std::uint32_t id = 0;
    ColliderKind kind = ColliderKind::dynamicBody;
};

/// Two colliders that touch.
struct Contact {
    /// Of two different actors. `first` hears first.
    Collider first;
    Collider second;
    Vec3 point{};
    /// From `first` to `second`.
    Vec3 normal{};
    float depth = 0;
};

/// A World's queues. Corrections are in that of the contacts.
enum class Queue : GraftQueue {
    messages = GRAFT_QUEUE_MESSAGES,
    contacts = GRAFT_QUEUE_CONTACTS,
    animation = GRAFT_QUEUE_ANIMATION,
    previews = GRAFT_QUEUE_PREVIEWS
};

/// Raises events. Each call only queues; the frame delivers.
class Producers {
public:
    explicit Producers(GraftWorld* world) : world_(world) {}

    /// The first report of a pair makes it enter; later ones only renew its geometry. The host
    /// raises *stay* itself, and *exit* when either actor stops being live.
    Result touch(const Contact& contact) const {
        const GraftContact desc = describe(contact);
        return detail::call<&GraftProducersApi::touch>(world_, &desc);
    }

    /// They touch no more. The order does not matter.
    Result separate(const Collider& first, const Collider& second) const {
        const GraftContact desc = describe(Contact{first, second});
        return detail::call<&GraftProducersApi::separate>(world_, &desc);
    }

    /// The actor's body was pushed out of another.
    Result correct(Actor actor, const Vec3& displacement) const {
        return detail::call<&GraftProducersApi::correct>(world_, actor.handle(),
                                                         describe(displacement));
    }

    /// Raises `onAnimationEvent`.
    Result passMarker(Actor actor, std::string_view clip, std::string_view marker) const {
        return detail::call<&GraftProducersApi::passMarker>(
            world_, actor.handle(), detail::toText(clip), detail::toText(marker));
    }

    /// Asks all actors to show these settings, which are a message, until `endPreview`.
    template <class T>
    Result preview(const T& settings) const {
        return detail::call<&GraftProducersApi::preview>(world_, 1U, typeId<T>(), &settings);
    }

    /// Asks all actors to put the authored look back.
    Result endPreview() const {
        return detail::call<&GraftProducersApi::preview>(world_, 0U, GraftId{0}, nullptr);
    }

    /// Like Actor::send and World::emit, for a message that came from a peer on the network.
    template <class T>
    Result sendFrom(std::uint64_t peer, Actor target, const T& message) const {
        const GraftMessage desc = detail::describeMessage(message, 0, peer);
        return detail::call<&GraftMessagesApi::send>(world_, target.handle(), &desc);
    }

    template <class T>
    Result emitFrom(std::uint64_t peer, const T& message) const {
        const GraftMessage desc = detail::describeMessage(message, 0, peer);
        return detail::call<&GraftMessagesApi::emit>(world_, &desc);
    }

    /// Delivers what the queue holds now. Refused inside a delivery of the same queue.
    Result deliver(Queue queue) const {
        return detail::call<&GraftProducersApi::deliver>(world_, static_cast<GraftQueue>(queue));
    }

    /// Drops what the queue holds, and stops its delivery. A pair that entered still exits.
    Result clear(Queue queue) const {
        return detail::call<&GraftProducersApi::clear>(world_, static_cast<GraftQueue>(queue));
    }

private:
    static GraftVec3 describe(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }

    static GraftCollider describe(const Collider& collider) {
        return {collider.actor.handle(), collider.id,
                static_cast<GraftColliderKind>(collider.kind)};
    }

    static GraftContact describe(const Contact& contact) {
        return {sizeof(GraftContact),    describe(contact.first),  describe(contact.second),
                describe(contact.point), describe(contact.normal), contact.depth};
    }

    GraftWorld* world_;
};

}  // namespace graft

#include <graft/restore_macros.h>
