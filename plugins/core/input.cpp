#include "input.hpp"

#include <graft/plugins/core/buttons.hpp>

#include <algorithm>
#include <iterator>

namespace graft::core {
namespace {

void deriveEdges(Input& input) {
    input.pressed = input.held & ~input.seen;
    input.released = input.seen & ~input.held;
    input.seen = input.held;
}

void deriveEdges(Buttons& buttons) {
    buttons.pressed.clear();
    buttons.released.clear();
    if (buttons.held != buttons.seen) {
        std::ranges::set_difference(buttons.held, buttons.seen,
                                    std::inserter(buttons.pressed, buttons.pressed.end()));
        std::ranges::set_difference(buttons.seen, buttons.held,
                                    std::inserter(buttons.released, buttons.released.end()));
        buttons.seen = buttons.held;
    }
}

/// Leaves exactly one entry for each remote peer. Those that stay keep their addresses.
template <class Entry>
void matchEntries(std::map<std::string, Entry>& entries, PeerList peers) {
    std::size_t wanted = 0;
    for (const std::uint64_t peer : peers) {
        if (peer != 0) {
            entries.try_emplace(peerKey(peer));
            ++wanted;
        }
    }
    if (entries.size() != wanted) {
        std::map<std::string, Entry> kept;
        for (const std::uint64_t peer : peers) {
            if (peer != 0) {
                kept.insert(entries.extract(peerKey(peer)));
            }
        }
        entries.swap(kept);
    }
}

void matchPeers(World world) {
    matchEntries(world.resource<PeerInputs>()->peers, world.peers());
    matchEntries(world.resource<PeerButtons>()->peers, world.peers());
}

void deriveInput(World world, const Tick& /*tick*/) {
    matchPeers(world);  // An engine may have written a whole map.
    deriveEdges(*world.resource<Input>());
    deriveEdges(*world.resource<Buttons>());
    for (auto& entry : world.resource<PeerInputs>()->peers) {
        deriveEdges(entry.second);
    }
    for (auto& entry : world.resource<PeerButtons>()->peers) {
        deriveEdges(entry.second);
    }
}

void resetWheels(World world, const Tick& /*tick*/) {
    world.resource<Input>()->wheel = 0;
    for (auto& entry : world.resource<PeerInputs>()->peers) {
        entry.second.wheel = 0;
    }
}

}  // namespace

void describeInput(Plugin& plugin) {
    plugin.resource<Input>();
    plugin.resource<Buttons>();
    plugin.resource<PeerInputs>();
    plugin.resource<PeerButtons>();
    plugin.system("core.input", {.phase = Phase::frameStart, .whilePaused = true}, deriveInput);
    plugin.system("core.wheel", {.phase = Phase::frameEnd, .whilePaused = true}, resetWheels);
}

void observePeers(World world) {
    matchPeers(world);
    world.onPeer([world](std::uint64_t /*peer*/, bool /*joined*/) { matchPeers(world); });
}

}  // namespace graft::core
