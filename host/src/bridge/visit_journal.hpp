#pragma once

#include "dispatch/dispatcher.hpp"

#include <span>
#include <string>
#include <vector>

namespace graft::host {

/// Hears what a visitor does that was called from outside callbacks. A replay does not run such a
/// visitor again, so all that it did becomes one input, `["visit", input...]`. While one of these
/// exists, it stands in for the World's journal.
class VisitJournal final : public Journal, public Queries::Watcher {
public:
    /// For a World that has a journal now. The visitor runs `depth` callbacks deeper, and gets the
    /// addresses of components of the `written` types.
    VisitJournal(Dispatcher& world, unsigned depth, std::vector<TypeIndex> written = {});
    VisitJournal(const VisitJournal&) = delete;
    VisitJournal& operator=(const VisitJournal&) = delete;
    ~VisitJournal() { world_->exchangeJournal(outer_); }

    /// After the last visit.
    void finish();

    void beforeRow(GraftActor actor) override;
    void afterRow() override;

    void beforeInput() override;
    void afterInput(const Value& input, GraftStatus status) override;
    void lend(TypeIndex resource) override { outer_.journal->lend(resource); }
    Value::List takeLentWrites() override { return outer_.journal->takeLentWrites(); }

private:
    /// A component of the current row, as it last was: its bytes if it is plain, or else its value.
    struct Watched {
        Cell cell;
        Value known;
    };

    static Value contentOf(Cell cell);
    void noteWrites();

    Dispatcher* world_;
    Dispatcher::JournalPlace outer_;
    std::vector<TypeIndex> written_;
    GraftActor actor_ = 0;
    std::vector<Watched> watched_;
    Value::List input_{"visit"};
};

}  // namespace graft::host
