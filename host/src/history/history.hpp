#pragma once

#include "history/recording.hpp"
#include "history/replayer.hpp"
#include "history/rewinder.hpp"

namespace graft::host {

class OutputFiles;

/// Keeps what happens to one World: in a timeline, in a recording, or in both. With neither, it is
/// not the World's journal.
class History final : public Journal {
public:
    History(ReplayWorld& world, ReplayPlugins& plugins, const Environment& environment)
        : world_(&world), plugins_(&plugins), environment_(&environment) {}
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    Status keep(const HistoryOptions& options);
    Status record(const std::filesystem::path& file, const OutputFiles& outputs);
    Status stopRecording();

    /// The file that is being written, and the recording that the World was opened from. Each is
    /// empty if there is none.
    const std::filesystem::path& recordedFile() const { return recordedFile_; }
    const std::filesystem::path& replayedFile() const { return replayedFile_; }
    /// Forgets the past and the future, for a World that has been opened from a save or from the
    /// recording `replayedFile`.
    void startOver(std::filesystem::path replayedFile = {});

    Timeline& timeline() { return timeline_; }
    Replayer& replayer() { return replayer_; }
    Rewinder& rewinder() { return rewinder_; }
    /// The builds that run, as of the latest `beforeInput`.
    const std::shared_ptr<const BuildSet>& buildSet() const { return buildSet_; }
    /// Fails, with the cure, unless a history has been asked for.
    Status checkKept() const;

    /// Runs a frame, and keeps it.
    Status step(double dt);

    /// A checkpoint of the World as it is. Call `beforeInput` first.
    Result<std::shared_ptr<Checkpoint>> present();
    /// Call it just before the plugins change, so that the frames that they ran have a known end.
    void beforeLink() noexcept;
    /// Has the World count as replaying until it has run that frame. Zero ends that.
    void catchUpTo(std::uint64_t frame);
    /// Stops the journaling, for a World that is about to be restored. A recording first gets a
    /// snapshot.
    void detach();
    /// Resumes the journaling. If the World has `jumped`, a recording goes on from its new state.
    void attach(bool jumped);
    bool isAttached() const { return isAttached_; }

    void beforeInput() override { noteUnjournaledChanges(false); }
    void afterInput(const Value& input, GraftStatus status) override;
    void watchResource(TypeIndex resource) override;
    Value::List takeResourceWrites() override;

private:
    /// Notes what can change without an input: the lent resources, and the plugins.
    void noteUnjournaledChanges(bool beforeFrame);
    void noteResourceWrites();
    bool needsSegment(bool beforeFrame) const;
    void beginSegment();
    /// Takes a checkpoint if a trip is expected to come back to this moment.
    void prepareForTrip(InputOfFrame input);
    Result<Checkpoint> snapshot(bool jump) const;
    void add(HistoryEvent event);
    Value readLent(TypeIndex resource) const;
    void rereadLent();

    ReplayWorld* world_;
    ReplayPlugins* plugins_;
    const Environment* environment_;
    Timeline timeline_{[this] { return world_->copier().bytes(); }};
    Replayer replayer_{*this, timeline_, *world_, *plugins_, *environment_};
    Rewinder rewinder_{*this, timeline_, *world_, *plugins_};
    std::optional<Recorder> recorder_;
    std::filesystem::path recordedFile_;
    std::filesystem::path replayedFile_;
    std::shared_ptr<const BuildSet> buildSet_;
    /// The last known value of each resource whose address has been given out.
    std::map<TypeIndex, Value> lent_;
    /// With no past: the frame before which a checkpoint is next tried.
    std::uint64_t nextAttempt_ = 0;
    std::uint64_t catchesUpTo_ = 0;
    bool isAttached_ = false;
    bool jumped_ = false;
    bool warnedOfCheckpoint_ = false;
};

}  // namespace graft::host
