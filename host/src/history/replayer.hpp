#pragma once

#include "history/replay_target.hpp"

namespace graft::host {

class History;
struct PluginSource;

/// Replays the frames that a rewind has undone, or that a recording has, and compares them with the
/// first run. World documents the requests.
class Replayer {
public:
    Replayer(History& history, Timeline& timeline, ReplayWorld& world, ReplayPlugins& plugins,
             const Environment& environment)
        : history_(&history),
          timeline_(&timeline),
          world_(&world),
          plugins_(&plugins),
          environment_(&environment) {}

    Result<Replayed> replay(std::uint64_t frames);
    Report openRecording(const std::filesystem::path& file, Loss loss, const PluginSource& source);

    /// A frame that is not replayed discards the future. An input only marks the replay as edited.
    void beforeFrame();
    void noteInput() { edited_ = edited_ || replaying_ == 0; }
    bool isEdited() const { return edited_; }
    /// Forgets the running comparison, for a World that has been restored.
    void reset();

private:
    Status playUpTo(std::uint64_t frames);
    /// Restores the segment's checkpoint if it is a jump, and otherwise compares with it.
    Status enter(const HistorySegment& segment);
    /// Resumes the plugins that were running in a recording, and warns of any other difference.
    void applySettings(const RunSettings& settings) const;
    /// Makes a second World that has played the segment as far as this World, with the builds that
    /// first ran it. It gives the first run's state between checkpoints.
    void startFirstRun(const HistorySegment& segment);
    Status playNext(const HistoryEvent& event);
    void compare(const Checkpoint& first, const Checkpoint* basis = nullptr);

    template <class... Parts>
    void warn(const Parts&... parts) const {
        environment_->logger.write(LogLevel::warning, concat(parts...));
    }

    History* history_;
    Timeline* timeline_;
    ReplayWorld* world_;
    ReplayPlugins* plugins_;
    const Environment* environment_;
    /// From `startFirstRun`, with its builds. It has played the same events as the World.
    std::shared_ptr<ReplayWorld> firstRun_;
    std::weak_ptr<const BuildSet> firstRunBuilds_;
    /// The start of the segment whose frames were replayed last.
    std::shared_ptr<const Checkpoint> previous_;
    std::optional<Difference> difference_;
    std::uint64_t equalAt_ = 0;
    Loss loss_ = Loss::refuse;
    /// Null unless a recording has been opened.
    const PluginSource* source_ = nullptr;
    /// For the next segment: whether `enter` has run, and whether `startFirstRun` has failed.
    bool entered_ = false;
    bool hasNoFirstRun_ = false;
    bool edited_ = false;
    unsigned replaying_ = 0;
};

}  // namespace graft::host
