#pragma once

#include "runtime/understudy.hpp"

namespace graft::host {

/// Moves a World along its timeline: back to an earlier frame, and on through the future that this
/// leaves, which it compares with the first run. World documents the requests.
class Replayer {
public:
    explicit Replayer(WorldHome& home) : home_(&home) {}

    Result<Rewound> rewind(World& world, std::uint64_t frames, Loss loss);
    Result<Replayed> replay(World& world, std::uint64_t frames);
    Report openRecording(World& world, const std::filesystem::path& file, Loss loss);

    /// A frame that is not replayed ends the future. An input only makes it an experiment.
    void beforeFrame();
    void noteInput() { edited_ = edited_ || replaying_ == 0; }
    bool isEdited() const { return edited_; }
    /// For a World that has been put somewhere else.
    void reset();

private:
    Timeline& timeline() const;
    Status checkReach(std::uint64_t frames) const;
    Status goBack(World& world, const Episode& episode, std::size_t done, Loss loss,
                  Rewound& rewound);
    /// The plugins that ran in the episode, have crashed since, and have a private copy.
    std::vector<std::string> crashedSince(const Episode& episode) const;
    /// Puts a fresh copy in the place of one of those. It stays suspended.
    Status renew(const std::string& plugin);
    void playAsThen(World& world, const Episode& episode, std::size_t done);
    Status enter(const Episode& episode);
    /// Wakes the plugins that were awake in a recording, and warns of what else is not as it was.
    void meet(const Conditions& conditions) const;
    void callUnderstudy(const Episode& episode);
    Status playNext(World& world, const Happening& happening);

    void compare(const Checkpoint& first, const Checkpoint* basis = nullptr);

    WorldHome* home_;
    /// It is as far as the World.
    std::unique_ptr<Understudy> understudy_;
    /// The start of the episode whose frames were replayed last.
    std::shared_ptr<const Checkpoint> previous_;
    std::optional<Difference> difference_;
    std::uint64_t equalAt_ = 0;
    Loss loss_ = Loss::refuse;
    /// For the next episode: its checkpoint has been dealt with, and no understudy can be had.
    bool entered_ = false;
    bool alone_ = false;
    bool edited_ = false;
    unsigned replaying_ = 0;
};

}  // namespace graft::host
