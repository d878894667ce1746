#pragma once

#include "dispatch/journal.hpp"
#include "persist/recording.hpp"
#include "runtime/cast.hpp"

namespace graft::host {

class Replayer;
class WorldHome;

/// Keeps what happens to one World: in a timeline, in a recording, or both. With neither it is not
/// told of anything.
class History final : public Journal {
public:
    explicit History(WorldHome& home);
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    Status keep(const HistoryOptions& options);
    Status record(const std::filesystem::path& file);
    Status stopRecording();

    /// The file that is being written, and the recording that the World was opened from. Each is
    /// empty if there is none.
    const std::filesystem::path& recordedFile() const { return recordedFile_; }
    const std::filesystem::path& replayedFile() const { return replayedFile_; }
    void setReplayedFile(std::filesystem::path file) { replayedFile_ = std::move(file); }

    /// How many of the Runtime's faults came before the sound save that the World was opened from.
    /// Without such a save every fault counts, since a copy of a World has all of its damage.
    std::uint64_t faultsLeftBehind() const { return faultsLeftBehind_; }
    void setFaultsLeftBehind(std::uint64_t count) { faultsLeftBehind_ = count; }

    Timeline& timeline() { return timeline_; }
    Replayer& replayer() const { return *replayer_; }

    /// Runs a frame, and keeps it.
    Status step(double dt);

    /// After `beforeInput`.
    Result<std::shared_ptr<Checkpoint>> present();
    /// While the World is brought somewhere by other means, it hears nothing. A recording gets a
    /// last look at it first.
    void detach();
    /// After that. A recording goes on from wherever the World now is.
    void attach(bool jumped);

    void beforeInput() override { catchUp(false); }
    void afterInput(const Value& input, GraftStatus status) override;
    void lend(TypeIndex resource) override;
    Value::List takeLentWrites() override;

private:
    bool isOn() const {
        return timeline_.limits().frames != 0 || recorder_ || timeline_.hasFuture();
    }
    /// Notes what has changed unheard: lent resources, and the plugins.
    void catchUp(bool beforeFrame);
    bool needsEpisode(bool beforeFrame) const;
    void beginEpisode();
    Result<Checkpoint> snapshot(bool jump) const;
    void addSnapshot(bool jump);
    void add(Happening happening);
    Value readLent(TypeIndex resource) const;
    void rereadLent();
    void checkRecorder();

    WorldHome* home_;
    Timeline timeline_;
    std::unique_ptr<Replayer> replayer_;
    std::optional<Recorder> recorder_;
    std::filesystem::path recordedFile_;
    std::filesystem::path replayedFile_;
    std::uint64_t faultsLeftBehind_ = 0;
    std::shared_ptr<const Cast> cast_;
    /// As they last were.
    std::map<TypeIndex, Value> lent_;
    /// With no past: the frame before which a checkpoint is next tried.
    std::uint64_t retry_ = 0;
    bool jumped_ = false;
    bool warnedOfCheckpoint_ = false;
    bool warnedOfRecorder_ = false;
};

}  // namespace graft::host
