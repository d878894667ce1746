#pragma once

#include "history/field_reader.hpp"
#include "history/second_run.hpp"

namespace graft::host {

/// Answers one question about one field, by running the history again. World documents them.
class FieldHistory {
public:
    FieldHistory(const Timeline& timeline, const ReplayWorld& world, const Logger& logger,
                 const PastField& field)
        : timeline_(&timeline),
          world_(&world),
          logger_(&logger),
          field_(world.storage(), timeline, field),
          run_(world) {}

    Result<std::optional<PastChange>> who(Break stop);
    Result<Plot> plot();
    Result<std::optional<std::uint64_t>> when(Relation relation, const Value& value);

private:
    /// Gets each frame's number, the field as it was in it, and the storage that it was read from.
    /// It gives whether to go on.
    using Visitor = std::function<bool(std::uint64_t, FieldReader::Reading, const Storage&)>;

    /// What a run of one segment has shown.
    struct Scan {
        Value atStart{};
        Value atEnd{};
        /// The last of its events that changed the field.
        std::optional<std::size_t> changing{};
        /// The later frames that had its component for writing. In those, the hook of one actor may
        /// have taken back what the hook of another had changed.
        std::vector<std::size_t> doubtful{};
    };

    /// Visits the frames in order. After frames that cannot be run again, `restart` is called.
    Status forEachFrame(const Visitor& visit, const std::function<void()>& restart);
    /// Gives false once `visit` has. It visits no frame before `next`, which it advances.
    Result<bool> visitFrames(const HistorySegment& segment, const Visitor& visit,
                             std::uint64_t& next);
    Result<Scan> scan(const HistorySegment& segment);
    /// Runs the doubtful frames actor by actor.
    Status scanClosely(const HistorySegment& segment, Scan& found);
    Result<PastChange> trace(const HistorySegment& segment, std::size_t event, Break stop);
    /// For a second World that has played the segment: whether the field is as in the first run.
    Status checkEnd(const HistorySegment& segment);
    void warnOfGap(const HistorySegment& segment, const Error& why) const;

    const Timeline* timeline_;
    const ReplayWorld* world_;
    const Logger* logger_;
    FieldReader field_;
    SecondRun run_;
};

}  // namespace graft::host
