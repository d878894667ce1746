#include "invoke/batch.hpp"

namespace graft::host {

BoundTerm bindTerm(const Storage& storage, const Table& table, bool attached, Term term,
                   bool writes) {
    if (term.need == GRAFT_NEED_RESOURCE) {
        const Cell cell =
            storage.catalog().type(term.type).resource ? storage.resource(term.type) : Cell();
        return {.term = term, .resource = cell ? cell.column().value(cell.row()) : nullptr};
    }
    const SparsePool* pool = storage.sparsePool(term.type);
    return {.term = term,
            .writes = writes && term.need != GRAFT_NEED_ABSENT,
            .column = table.columns().find(term.type),
            .elsewhere = attached || (pool != nullptr && pool->column().size() != 0)};
}

// A required sibling can be missing while it is parked, or when a reload has added the requirement.
// Such a row does not tick.
[[gnu::noinline]] GraftColumn Batch::gather(const Storage& storage, const GraftActor* actors,
                                            const BoundTerm& bound) {
    const GraftNeed need = bound.term.need;
    if (need == GRAFT_NEED_ABSENT || (bound.column == nullptr && !bound.elsewhere)) {
        if (need == GRAFT_NEED_REQUIRED ||
            (need == GRAFT_NEED_RESOURCE && bound.resource == nullptr)) {
            rows_ = {};
        }
        return {bound.resource, nullptr};
    }
    if (gathered_ == pointers_.size()) {
        pointers_.push_back(std::make_unique<Pointers>());
    }
    Pointers& pointers = *pointers_[gathered_++];
    rows_.forEach([&](std::uint32_t place) {
        const Cell cell = storage.find(actors[place], bound.term.type);
        pointers[place] = cell ? cell.column().value(cell.row()) : nullptr;
        if (cell && bound.writes) {
            cell.column().noteWritten(tileOf(cell.row()));
        }
        if (!cell && need == GRAFT_NEED_REQUIRED) {
            rows_.reset(place);
        }
    });
    return {nullptr, pointers.data()};
}

}  // namespace graft::host
