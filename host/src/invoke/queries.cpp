#include "invoke/queries.hpp"

#include "storage/changed_rows.hpp"

#include <algorithm>

namespace graft::host {

/// One query's walk over the tables that hold its first required component.
class Queries::Search {
public:
    /// Calls `enter(GraftBatch&)` for each tile that has a match, until it returns an error.
    template <class Enter>
    GraftStatus run(const Storage& storage, const Request& request, Enter enter) {
        storage_ = &storage;
        request_ = request;
        since_ = storage.versions().since(request.changedSince);
        watched_.clear();
        for (const Term term : request.terms) {
            if (since_ != 0 && term.need != GRAFT_NEED_ABSENT) {
                watched_.push_back(term.type);
            }
        }
        const TypeIndex driver =
            std::ranges::find(request.terms, GraftNeed{GRAFT_NEED_REQUIRED}, &Term::need)->type;
        GraftStatus status = GRAFT_OK;
        const std::size_t archetypes = storage.archetypesInUse().size();
        for (std::size_t i = 0; i < archetypes && status >= GRAFT_OK; ++i) {
            status = search(storage.table(storage.archetypesInUse()[i]), false, driver, enter);
        }
        const SparsePool* attached = storage.sparsePool(driver);
        return attached != nullptr && status >= GRAFT_OK
                   ? search(attached->table(), true, driver, enter)
                   : status;
    }

    void recheck(GraftActor actor) {
        const Cell cell = storage_->find(actor, driver_->type());
        if (cell && &cell.column() == driver_ && tileOf(cell.row()) == tile_ && !matches(actor)) {
            batch_.drop(placeOf(cell.row()));
        }
    }

private:
    template <class Enter>
    GraftStatus search(const Table& table, bool attached, TypeIndex driver, Enter& enter) {
        driver_ = table.columns().find(driver);
        if (driver_ == nullptr || driver_->size() == 0 || !bindTerms(table, attached)) {
            return GRAFT_OK;
        }
        GraftStatus status = GRAFT_OK;
        const std::size_t tiles = table.tileCount();
        if (since_ != 0) {
            changed_.find(*storage_, table, *driver_, watched_, since_);
        }
        for (tile_ = 0; tile_ < tiles && status >= GRAFT_OK; ++tile_) {
            if (since_ != 0 && changed_.of(tile_).count() == 0) {
                continue;
            }
            selectRows(table);
            if (const GraftBatch* view = batch_.bind(*storage_, table, tile_, terms_)) {
                status = enter(*view);
            }
        }
        return status;
    }

    /// False if no row of the table can match.
    bool bindTerms(const Table& table, bool attached) {
        terms_.clear();
        for (const Term term : request_.terms) {
            const bool writes = (request_.writes >> terms_.size() & 1U) != 0;
            const BoundTerm& bound =
                terms_.emplace_back(bindTerm(*storage_, table, attached, term, writes));
            if (term.need == GRAFT_NEED_REQUIRED && bound.column == nullptr && !bound.elsewhere) {
                return false;
            }
        }
        return true;
    }

    /// A component that runs is on a live actor and switched on, so most rows are settled by masks.
    void selectRows(const Table& table) {
        RowMask& rows = batch_.rows() = driver_->page(tile_).present;
        if (since_ != 0) {
            rows.keep(changed_.of(tile_));
        }
        RowMask certain = rows;
        certain.keep(table.tiles()[tile_].live);
        for (const BoundTerm& bound : terms_) {
            if (bound.term.need == GRAFT_NEED_REQUIRED) {
                certain.keep(bound.column != nullptr ? bound.column->page(tile_).ready : RowMask());
            } else if (bound.term.need == GRAFT_NEED_ABSENT) {
                rows.keep(bound.column != nullptr ? bound.column->page(tile_).present : RowMask(),
                          false);
                certain = bound.elsewhere ? RowMask() : certain;
            }
        }
        RowMask doubtful = rows;
        doubtful.keep(certain, false);
        doubtful.forEach([&](std::uint32_t place) {
            if (!matches(table.actorsOf(tile_)[place])) {
                rows.reset(place);
            }
        });
    }

    bool matches(GraftActor actor) const {
        const bool anyState = request_.includeInactive;
        if (!(anyState ? storage_->actors().isAlive(actor) : storage_->isLive(actor)) ||
            storage_->actors()[actor].hiddenFromQueries) {
            return false;
        }
        return std::all_of(request_.terms.begin(), request_.terms.end(), [&](Term term) {
            const Cell cell = storage_->find(actor, term.type);
            if (term.need == GRAFT_NEED_REQUIRED) {
                return cell && (anyState || !cell.state().switchedOff);
            }
            return term.need != GRAFT_NEED_ABSENT || !cell;
        });
    }

    const Storage* storage_ = nullptr;
    Request request_{};
    std::vector<BoundTerm> terms_;
    const Column* driver_ = nullptr;
    std::size_t tile_ = 0;
    Batch batch_;
    /// Zero unless only what has changed is wanted.
    std::uint64_t since_ = 0;
    std::vector<TypeIndex> watched_;
    ChangedRows changed_;
};

Queries::Queries(const Subsystem& base) : Subsystem(base) {}

Queries::~Queries() = default;

GraftStatus Queries::run(Context& caller, const Request& request, Watcher* watcher) {
    if (const GraftStatus status = invoker_->checkDepth(); status != GRAFT_OK) {
        return status;
    }
    if (depth_ == searches_.size()) {
        searches_.push_back(std::make_unique<Search>());
    }
    Search& search = *searches_[depth_];
    const ScopedCount running(depth_);
    const ScopedCount hiding(hiding_);
    const GraftStatus status = search.run(*storage_, request, [&](const GraftBatch& batch) {
        return watcher != nullptr ? visitRowByRow(caller, request, batch, *watcher)
                                  : visit(caller, request, batch);
    });
    revealIfOutermost();
    return status < GRAFT_OK
               ? errors_->fail(status, "the query's visitor failed: ", graftStatusMeaning(status))
               : GRAFT_OK;
}

[[gnu::noinline]] GraftStatus Queries::visit(Context& caller, const Request& request,
                                             const GraftBatch& batch) {
    return invoker_->enter(caller, Site{queryZone}, request.visit, request.userData, &batch);
}

[[gnu::noinline]] GraftStatus Queries::visitRowByRow(Context& caller, const Request& request,
                                                     const GraftBatch& batch, Watcher& watcher) {
    GraftStatus status = GRAFT_OK;
    for (std::uint32_t row = batch.first; row < batch.count && status >= GRAFT_OK; ++row) {
        if (graftRowRuns(&batch, row) != 0) {
            RowMask alone;
            alone.set(row);
            GraftBatch single = batch;
            single.first = row;
            single.count = row + 1;
            single.rows = alone.words();
            single.dense = 0;
            watcher.beforeRow(batch.actors[row]);
            status = visit(caller, request, single);
            watcher.afterRow();
        }
    }
    return status;
}

void Queries::runAsVisitor(const std::function<void()>& action) {
    const Invoker::Scope scope(*invoker_);
    const ScopedCount hiding(hiding_);
    action();
    revealIfOutermost();
}

void Queries::revealIfOutermost() {
    for (; hiding_ == 1 && !hidden_.empty(); hidden_.pop_back()) {
        if (storage_->actors().find(hidden_.back()) != nullptr) {
            storage_->actors()[hidden_.back()].hiddenFromQueries = false;
        }
    }
}

GraftStatus Queries::read(Context& caller, const Request& request) const {
    return Search().run(*storage_, request, [&](const GraftBatch& batch) {
        return request.visit(&caller, request.userData, &batch);
    });
}

[[gnu::noinline]] void Queries::recheckRunning(GraftActor actor) {
    for (std::size_t level = 0; level < depth_; ++level) {
        searches_[level]->recheck(actor);
    }
}

[[gnu::noinline]] void Queries::hideFromRunning(GraftActor actor) {
    hidden_.push_back(actor);
    storage_->actors()[actor].hiddenFromQueries = true;
}

}  // namespace graft::host
