#pragma once

#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"

#include <map>
#include <span>
#include <vector>

namespace graft::host {

class Scenes;

/// Who takes part in a World, and whose each actor is. Zero is the local peer.
class Peers : public StateKind, SubsystemWith<Scenes, Observers> {
public:
    static constexpr std::size_t limit = 4096;

    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forgetActor(GraftActor actor) override { owners_.erase(actor); }

    /// In rising order.
    std::span<const std::uint64_t> all() const { return peers_; }
    /// Outside frames. A peer gets the scenes' players after the next frame, and loses them at
    /// once.
    GraftStatus add(std::uint64_t peer);
    GraftStatus remove(std::uint64_t peer);

    std::uint64_t of(GraftActor actor) const {
        const auto found = owners_.find(actor);
        return found != owners_.end() ? found->second : 0;
    }
    void give(GraftActor actor, std::uint64_t peer);

private:
    std::vector<std::uint64_t> peers_{0};
    /// The local peer's actors are left out.
    std::map<GraftActor, std::uint64_t> owners_;
};

}  // namespace graft::host
