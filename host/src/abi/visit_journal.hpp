#pragma once

#include "invoke/journal.hpp"
#include "invoke/queries.hpp"

#include <vector>

namespace graft::host {

/// Records a visitor that was called from outside callbacks. A replay does not run such a visitor
/// again, so all that it did becomes one input, `["visit", input...]`. While a VisitJournal exists,
/// it replaces the World's journal.
class VisitJournal final : public Journal, public Queries::Watcher {
public:
    /// The World must have a journal now. The visitor runs `depth` callbacks deeper, and gets the
    /// addresses of components of the `written` types.
    VisitJournal(ActiveJournal& place, const Storage& storage, unsigned depth,
                 std::vector<TypeIndex> written = {});
    VisitJournal(const VisitJournal&) = delete;
    VisitJournal& operator=(const VisitJournal&) = delete;
    ~VisitJournal() { place_->restore(outer_); }

    /// After the last visit.
    void finish();

    void beforeRow(GraftActor actor) override;
    void afterRow() override;

    void beforeInput() override;
    void afterInput(const Value& input, GraftStatus status) override;
    void watchResource(TypeIndex resource) override { outer_.journal->watchResource(resource); }
    Value::List takeResourceWrites() override { return outer_.journal->takeResourceWrites(); }

private:
    /// A component of the current row, as it last was: its bytes if it is plain, or else its value.
    struct Watched {
        Cell cell;
        Value known;
    };

    static Value contentOf(Cell cell);
    void noteWrites();

    ActiveJournal* place_;
    const Storage* storage_;
    ActiveJournal::Holder outer_;
    std::vector<TypeIndex> written_;
    GraftActor actor_ = 0;
    std::vector<Watched> watched_;
    Value::List input_{"visit"};
};

}  // namespace graft::host
