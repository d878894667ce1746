#include "lifecycle/peers.hpp"

#include "lifecycle/scenes.hpp"
#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <algorithm>

namespace graft::host {

GraftStatus Peers::add(std::uint64_t peer) {
    const auto place = std::ranges::lower_bound(peers_, peer);
    if (place != peers_.end() && *place == peer) {
        return errors_->fail(GRAFT_ERROR_DUPLICATE, "peer ", peer, " has joined already");
    }
    if (peers_.size() >= limit) {
        return errors_->fail(GRAFT_ERROR_OVER_LIMIT, "a World has at most ", limit, " peers");
    }
    peers_.insert(place, peer);
    get<Scenes>().owePlayers(peer);
    get<Observers>().notifyOfPeer(peer, true);
    return GRAFT_OK;
}

GraftStatus Peers::remove(std::uint64_t peer) {
    if (std::erase(peers_, peer) == 0) {
        return errors_->fail(GRAFT_ERROR_ABSENT, "peer ", peer, " has not joined");
    }
    get<Scenes>().destroyPlayers(peer);
    get<Observers>().notifyOfPeer(peer, false);
    return GRAFT_OK;
}

void Peers::give(GraftActor actor, std::uint64_t peer) {
    if (peer == 0) {
        owners_.erase(actor);
    } else {
        owners_[actor] = peer;
        storage_->actors()[actor].hasExtraState = true;
    }
}

void Peers::copyState(StateCopier& copier) {
    copier.copy(peers_);
    copier.copy(owners_);
}

void Peers::save(StateWriter& writer) const {
    const bool hasLocal = !peers_.empty() && peers_.front() == 0;
    writer.put("localPeerLeft", !hasLocal);
    writer.put("peers", writer.list(all().subspan(hasLocal ? 1 : 0), std::identity()));
    writer.put("owners", writer.list(owners_, [](const auto& entry) {
        return Value::Object{{"actor", Value::Handle{entry.first}}, {"peer", entry.second}};
    }));
}

void Peers::restore(StateReader& reader, Node root) {
    peers_.resize(root["localPeerLeft"].flag() ? 0 : 1);
    root["peers"].forEach([&](Node peer) {
        if (peer.count() <= (peers_.empty() ? 0 : peers_.back()) || peers_.size() >= limit) {
            peer.expected(concat("up to ", limit, " peers in rising order"));
        }
        peers_.push_back(peer.count());
    });
    root["owners"].forEach([&](Node saved) {
        saved.allow({"actor", "peer"});
        // Whoever deletes an actor from a JSON save need not look here.
        if (const GraftActor actor = readHandle(saved.need("actor"));
            reader.storage().actors().find(actor) != nullptr) {
            give(actor, saved["peer"].count());
        }
    });
}

}  // namespace graft::host
