#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/plugins/core/input.hpp>

#include <cstdint>
#include <map>
#include <string>

namespace graft::core {

/// A peer's number in decimal. It is the peer's key in a resource, so that a path such as
/// "peers.7.held" names the peer, and not a position that shifts when another leaves.
inline std::string peerKey(std::uint64_t peer) {
    std::string digits;
    do {
        digits.insert(digits.begin(), static_cast<char>('0' + peer % 10));
        peer /= 10;
    } while (peer != 0);
    return digits;
}

/// A resource: the Input of each peer but the local one. Core adds and removes the entries, and
/// treats each as it does the resource Input.
struct PeerInputs {
    std::map<std::string, Input> peers{};

    /// Null unless the peer has joined. The pointer lasts until the next frame.
    Input* find(std::uint64_t peer) {
        const auto found = peers.find(peerKey(peer));
        return found != peers.end() ? &found->second : nullptr;
    }
};
GRAFT_TYPE(PeerInputs, "core.PeerInputs");

namespace detail {

template <class Local, class Remote>
const Local& ofPeer(Actor actor) {
    static const Local idle{};
    const Local* found = nullptr;
    if (const std::uint64_t peer = actor.peer(); peer == 0) {
        found = actor.world().template resource<Local>();
    } else if (auto* const remote = actor.world().template resource<Remote>()) {
        found = remote->find(peer);
    }
    return found != nullptr ? *found : idle;
}

}  // namespace detail

/// The input of the actor's peer. Nothing is held for a peer that has not joined. It needs
/// `plugin.uses<Input>()`, and for other peers than the local one `plugin.uses<PeerInputs>()`.
inline const Input& inputOf(Actor actor) {
    return detail::ofPeer<Input, PeerInputs>(actor);
}

}  // namespace graft::core

#include <graft/restore_macros.h>
