#pragma once

#include "runtime/cast.hpp"
#include "runtime/world_home.hpp"

namespace graft::host {

/// Plays an episode again with the builds that first ran it, in a silent Runtime of its own. So the
/// first run is at hand for every frame, though history keeps only a checkpoint now and then.
class Understudy {
public:
    /// One that has come as far as the first `done` happenings. Null if that cannot be had.
    static std::unique_ptr<Understudy> make(const WorldHome::Host& host, const Episode& episode,
                                            std::size_t done);

    Understudy(RuntimeOptions options, std::shared_ptr<const Cast> cast)
        : cast_(std::move(cast)), runtime_(std::move(options)) {}

    /// Whether it can go straight on with the episode that follows its own.
    bool suits(const Episode& episode) const { return episode.start->cast == cast_; }
    void play(const Happening& happening);
    Result<Checkpoint> capture() const { return WorldHome::of(*world_).capture(); }

private:
    std::shared_ptr<const Cast> cast_;
    Runtime runtime_;
    World* world_ = nullptr;
};

}  // namespace graft::host
