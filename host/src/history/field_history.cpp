#include "history/field_history.hpp"

#include "history/change_tracer.hpp"
#include "history/field_relations.hpp"
#include "os/this_process.hpp"
#include "storage/changed_rows.hpp"
#include "value/bytes.hpp"

#include <graft/host/json.hpp>

namespace graft::host {

void FieldHistory::warnOfGap(const HistorySegment& segment, const Error& why) const {
    logger_->write(LogLevel::warning, concat("the answer leaves out the frames up to ",
                                             segment.lastFrame(), ": ", why.message));
}

Status FieldHistory::checkEnd(const HistorySegment& segment) {
    const Value again = field_.read(run_.world().storage());
    const bool isLatest = !segment.end && &segment == &timeline_->past().back();
    if (!isLatest && (!segment.end || !run_.goTo(segment, *segment.end))) {
        return {};
    }
    const Value first = field_.read(isLatest ? world_->storage() : run_.world().storage());
    return areAlike(first, again)
               ? Status()
               : failure(GRAFT_ERROR_UNSUPPORTED, "the past cannot be run again: in frame ",
                         segment.lastFrame(), ", ", field_.label(), " was ", toJson(first),
                         ", and a second run gave ", toJson(again),
                         "; `graft-sandbox verify` finds state that the World does not hold");
}

Result<FieldHistory::Scan> FieldHistory::scan(const HistorySegment& segment) {
    const Storage& storage = run_.world().storage();
    // A call for each actor takes many times as long as a call for a tile.
    ChangeTracer tracer(field_, storage, false);
    Scan found{tracer.value()};
    for (std::size_t i = 0; i < segment.events.size(); ++i) {
        const std::uint64_t before = storage.versions().now();
        run_.play(segment.events[i], &tracer);
        if (tracer.takeChange()) {
            found.changing = i;
            found.doubtful.clear();
        } else if (const Cell cell =
                       segment.events[i].isFrame() ? field_.find(storage).component : Cell();
                   cell && wasWritten(&cell.column(), tileOf(cell.row()), before + 1)) {
            found.doubtful.push_back(i);
        }
    }
    found.atEnd = tracer.value();
    Status status = checkEnd(segment);
    status = status && !found.doubtful.empty() ? scanClosely(segment, found) : status;
    return status ? Result<Scan>(std::move(found)) : status.error();
}

Status FieldHistory::scanClosely(const HistorySegment& segment, Scan& found) {
    if (Status status = run_.begin(segment); !status) {
        return status;
    }
    std::size_t next = 0;
    for (const std::size_t event : found.doubtful) {
        for (; next < event; ++next) {
            run_.play(segment.events[next]);
        }
        ChangeTracer tracer(field_, run_.world().storage(), true);
        run_.play(segment.events[next++], &tracer);
        found.changing = tracer.takeChange() ? event : found.changing;
    }
    return {};
}

Result<PastChange> FieldHistory::trace(const HistorySegment& segment, std::size_t event,
                                       Break stop) {
    const HistoryEvent& changing = segment.events[event];
    std::optional<PastChange> change;
    std::uint64_t zone = 0;
    for (int run = 0; run < (stop == Break::yes ? 2 : 1); ++run) {
        if (const Status status = run_.begin(segment); !status) {
            return status.error();
        }
        for (const HistoryEvent& earlier : std::span(segment.events).first(event)) {
            run_.play(earlier);
        }
        ChangeTracer tracer(field_, run_.world().storage(), true);
        tracer.breakAt(zone);
        run_.play(changing, &tracer);
        change = tracer.takeChange();
        zone = tracer.zoneOfChange();
    }
    if (!change) {
        return failure(GRAFT_ERROR_UNSUPPORTED, "the past cannot be run again: ", field_.label(),
                       " changed in frame ", run_.world().frame(),
                       " in one run, and not in the next");
    }
    change->frame = run_.world().frame();
    if (change->hook.empty() && !changing.isFrame()) {
        change->hook = "outside input";
        change->input =
            *ByteReader(changing.input).value().as<Value::List>()->front().as<std::string>();
    }
    return std::move(*change);
}

Result<std::optional<PastChange>> FieldHistory::who(Break stop) {
    if (stop == Break::yes && !isDebugged()) {
        return failure(GRAFT_ERROR_WRONG_PHASE, "no debugger is attached to stop in");
    }
    Value later = field_.read(world_->storage());
    for (auto segment = timeline_->past().rbegin(); segment != timeline_->past().rend();
         ++segment) {
        if (segment->events.empty()) {
            continue;
        }
        if (const Status status = run_.begin(*segment); !status) {
            warnOfGap(*segment, status.error());
            break;
        }
        Result<Scan> found = scan(*segment);
        if (!found) {
            return found.error();
        }
        if (!areAlikeButForNames(found->atEnd, later, field_.type())) {
            return std::optional(PastChange{.frame = segment->lastFrame(),
                                            .hook = "reload",
                                            .before = std::move(found->atEnd),
                                            .after = std::move(later)});
        }
        if (found->changing) {
            Result<PastChange> change = trace(*segment, *found->changing, stop);
            return change ? Result(std::optional(std::move(*change))) : change.error();
        }
        later = std::move(found->atStart);
    }
    const Status status = field_.checkFound();
    return status ? Result(std::optional<PastChange>()) : status.error();
}

Result<bool> FieldHistory::visitFrames(const HistorySegment& segment, const Visitor& visit,
                                       std::uint64_t& next) {
    const auto visitThis = [&] {
        const Storage& storage = run_.world().storage();
        return run_.world().frame() != next || visit(next++, field_.find(storage), storage);
    };
    bool goesOn = true;
    // The rest is run in any case, to check what has been visited.
    for (const HistoryEvent& event : segment.events) {
        goesOn = goesOn && (!event.isFrame() || visitThis());
        run_.play(event);
    }
    if (timeline_->hasFuture() && &segment == &timeline_->future().back()) {
        goesOn = goesOn && visitThis();
    }
    const Status status = checkEnd(segment);
    return status ? Result(goesOn) : status.error();
}

Status FieldHistory::forEachFrame(const Visitor& visit, const std::function<void()>& restart) {
    std::uint64_t next = timeline_->status(world_->frame()).oldest;
    Result<bool> goesOn = true;
    std::optional<std::pair<const HistorySegment*, Error>> gap;
    for (auto each = timeline_->past().begin();
         goesOn && *goesOn && each != timeline_->past().end(); ++each) {
        const Status begun = each->frames != 0 ? run_.begin(*each) : Status();
        if (!begun) {
            gap.emplace(&*each, begun.error());
            next = each->lastFrame();
            restart();
        } else if (each->frames != 0) {
            goesOn = visitFrames(*each, visit, next);
        }
    }
    if (gap) {
        warnOfGap(*gap->first, gap->second);
    }
    if (goesOn && *goesOn) {
        goesOn = visit(next++, field_.find(world_->storage()), world_->storage());
    }
    // What a recording has yet to play has no builds.
    for (auto each = timeline_->future().begin();
         goesOn && *goesOn && each != timeline_->future().end() && each->start->buildSet &&
         run_.begin(*each);
         ++each) {
        goesOn = visitFrames(*each, visit, next);
    }
    return goesOn ? field_.checkFound() : goesOn.error();
}

Result<Plot> FieldHistory::plot() {
    Plot plot;
    const Status status = forEachFrame(
        [&](std::uint64_t frame, FieldReader::Reading field, const Storage& /*storage*/) {
            plot.first = plot.values.empty() ? frame : plot.first;
            plot.values.push_back(std::move(field.value));
            return true;
        },
        [&] { plot.values.clear(); });
    return status ? Result(std::move(plot)) : status.error();
}

Result<std::optional<std::uint64_t>> FieldHistory::when(Relation relation, const Value& value) {
    Result<std::optional<std::uint64_t>> found = std::optional<std::uint64_t>();
    const Status status = forEachFrame(
        [&](std::uint64_t frame, const FieldReader::Reading& field, const Storage& storage) {
            const Result<bool> holds =
                isRelated(field.value, field_.type(), relation, value, storage);
            if (!holds) {
                found = within(holds.error(), field_.label(), ": ");
            } else if (*holds && (field.component || value.isNull())) {
                // A field that is not there equals null, and differs from nothing.
                found = std::optional(frame);
            }
            return found && !*found;
        },
        [] {});
    return status ? found : status.error();
}

}  // namespace graft::host
