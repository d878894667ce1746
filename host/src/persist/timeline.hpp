// A run as data: checkpoints, and all that came from outside between them.
#pragma once

#include "dispatch/scenes.hpp"

#include <graft/host/history.hpp>

#include <deque>
#include <memory>

namespace graft::host {

/// The plugins that ran, which only the Runtime can make sense of.
struct Cast;

/// What a recording knows of the Runtime that made it.
struct Conditions {
    /// Whether each plugin that was loaded was also awake.
    std::map<std::string, bool> plugins{};
    bool pausesOnFault = false;
};

struct Checkpoint {
    /// The frames that had run.
    std::uint64_t frame = 0;
    /// A snapshot's content.
    std::string bytes{};
    /// For what a snapshot leaves out of them: their texts and files. They have no actors here.
    std::map<Scenes::SceneId, Scenes::Scene> scenes{};
    /// Null in a recording.
    std::shared_ptr<const Cast> cast{};
    /// Set if the run did not come here by its frames and inputs, so that a replay has to restore
    /// it.
    std::optional<Conditions> jump{};
};

struct Happening {
    bool isFrame() const { return input.empty(); }

    double dt = 0;
    /// A packed Value, as a Journal heard it.
    std::string input{};
};

/// What followed one checkpoint. The same plugins ran all of it.
struct Episode {
    std::shared_ptr<Checkpoint> start;
    std::vector<Happening> happenings{};
    std::uint64_t frames = 0;
    /// In the future: how many of the happenings lie behind the World.
    std::size_t done = 0;
};

/// The episodes that led to the present, and those that a rewind has undone.
class Timeline {
public:
    void setLimits(const HistoryOptions& options);
    const HistoryOptions& limits() const { return limits_; }

    const std::deque<Episode>& past() const { return past_; }
    /// Null if there is none.
    Episode* next() { return future_.empty() ? nullptr : &future_.front(); }
    bool hasFuture() const { return !future_.empty(); }
    /// `now` is the World's frame.
    HistoryStatus status(std::uint64_t now) const;

    /// Memory for the next checkpoint, which one that was forgotten has left.
    std::string takeSpare() { return std::exchange(spare_, {}); }
    /// Each forgets the oldest episodes, as far as the limits demand.
    void begin(std::shared_ptr<Checkpoint> checkpoint);
    void add(Happening happening);

    /// The episode in which the frame after `frame` ran, and how many of its happenings came before
    /// that. For a frame of the past.
    std::pair<const Episode*, std::size_t> locate(std::uint64_t frame) const;
    /// Makes all from there on the future. `present` is its end, unless there was a future or it is
    /// null.
    void split(std::uint64_t frame, std::shared_ptr<Checkpoint> present);

    void finishNext();
    /// What a file has brought does not count against the budget.
    void setFuture(std::deque<Episode> future);
    void forgetPast();
    void clear();

private:
    void undo(const Episode& episode, std::size_t done);
    void recount();
    void trim();

    HistoryOptions limits_{.frames = 0};
    std::deque<Episode> past_;
    std::deque<Episode> future_;
    std::size_t pastBytes_ = 0;
    std::size_t futureBytes_ = 0;
    std::string spare_;
};

}  // namespace graft::host
