// The calls of a World that move it through its history, and that ask about its past.
#include "api/call_checks.hpp"
#include "base/scope_exit.hpp"
#include "history/field_history.hpp"
#include "history/impact.hpp"

namespace graft::host {
namespace {

template <class Question>
auto askThePast(WorldImpl& impl, Question question) {
    using Answer = decltype(question());
    return betweenFrames<Recorded::no>(impl, "the past can be asked", [&]() -> Answer {
        if (const Status status = impl.history().checkKept(); !status) {
            return status.error();
        }
        impl.history().beforeInput();
        // The history must not grow while it is read.
        auto& journal = impl.world().get<ActiveJournal>();
        const ActiveJournal::Holder suspended = journal.suspend();
        const ScopeExit resume([&] { journal.restore(suspended); });
        return question();
    });
}

FieldHistory historyOf(WorldImpl& impl, const PastField& field) {
    return {impl.history().timeline(), impl.restorable(), impl.host().environment->logger, field};
}

}  // namespace

Status World::keepHistory(const HistoryOptions& options) {
    return betweenFrames<Recorded::no>(*impl_, "history can be set up",
                                       [&] { return impl_->history().keep(options); });
}

HistoryStatus World::history() const {
    HistoryStatus status = impl_->history().timeline().status(frame());
    status.edited = status.canReplay && impl_->history().replayer().isEdited();
    return status;
}

Result<Rewound> World::rewind(std::uint64_t frames, Force force) {
    return betweenFrames<Recorded::yes>(*impl_, "a World can go back", [&] {
        return impl_->history().rewinder().rewind(frames, lossUnder(force));
    });
}

Result<Rewound> World::rollBack(std::uint64_t frames) {
    return betweenFrames<Recorded::yes>(*impl_, "a World can go back", [&] {
        Result<Rewound> rewound = impl_->history().rewinder().rollBack(frames);
        if (rewound && frames != 0) {
            impl_->host().tellObservers(&RuntimeObserver::onWorldRolledBack, *this);
        }
        return rewound;
    });
}

Result<Replayed> World::replay(std::uint64_t frames) {
    return betweenFrames<Recorded::yes>(*impl_, "a World can replay",
                                        [&] { return impl_->history().replayer().replay(frames); });
}

Status World::record(const std::filesystem::path& file) {
    return betweenFrames<Recorded::no>(*impl_, "a recording can begin", [&] {
        return impl_->history().record(file, *impl_->host().outputs);
    });
}

Status World::stopRecording() {
    return betweenFrames<Recorded::no>(*impl_, "a recording can end",
                                       [&] { return impl_->history().stopRecording(); });
}

Report World::openRecording(const std::filesystem::path& file, Force force) {
    return betweenFrames<Recorded::yes>(*impl_, "a recording can be opened", [&] {
        impl_->host().tellObservers(&RuntimeObserver::onWorldOpening, *this);
        Report report =
            impl_->history().replayer().openRecording(file, lossUnder(force), impl_->host().source);
        if (report) {
            impl_->faultsBeforeOpen() = 0;
            impl_->host().tellObservers(&RuntimeObserver::onWorldOpened, *this);
        }
        return report;
    });
}

Result<std::optional<PastChange>> World::who(const PastField& field, Break stop) {
    return askThePast(*impl_, [&] { return historyOf(*impl_, field).who(stop); });
}

Result<Plot> World::plot(const PastField& field) {
    return askThePast(*impl_, [&] { return historyOf(*impl_, field).plot(); });
}

Result<std::optional<std::uint64_t>> World::when(const PastField& field, Relation relation,
                                                 const Value& value) {
    return askThePast(*impl_, [&] { return historyOf(*impl_, field).when(relation, value); });
}

Result<std::vector<Impact>> World::impact(std::uint64_t frames) {
    return askThePast(*impl_, [&] {
        return findImpact(impl_->history().timeline(), impl_->restorable(),
                          impl_->history().buildSet(), frames);
    });
}

}  // namespace graft::host
