#include "abi/visit_journal.hpp"

#include "types/encode.hpp"

#include <algorithm>

namespace graft::host {

VisitJournal::VisitJournal(ActiveJournal& place, const Storage& storage, unsigned depth,
                           std::vector<TypeIndex> written)
    : place_(&place), storage_(&storage), written_(std::move(written)) {
    place.current()->beforeInput();
    outer_ = place.replace(*this, depth);
}

void VisitJournal::finish() {
    beforeInput();
    if (input_.size() > 1) {
        outer_.journal->afterInput(std::move(input_), GRAFT_OK);
    }
}

Value VisitJournal::contentOf(Cell cell) {
    if (cell.schema().plain) {
        return std::string(static_cast<const char*>(cell.value()), cell.schema().size);
    }
    Result<Value> value = encode(cell.schema(), cell.value());
    return value ? std::move(*value) : Value();
}

void VisitJournal::beforeRow(GraftActor actor) {
    actor_ = actor;
    for (const TypeIndex type : written_) {
        if (const Cell cell = storage_->find(actor, type)) {
            watched_.push_back({cell, contentOf(cell)});
        }
    }
}

void VisitJournal::afterRow() {
    noteWrites();
    watched_.clear();
}

void VisitJournal::noteWrites() {
    for (auto& [cell, known] : watched_) {
        Value content = contentOf(cell);
        if (content == known) {
            continue;
        }
        known = std::move(content);
        if (Result<Value> value = encode(cell.schema(), cell.value())) {
            input_.emplace_back(Value::List{"overwrite", Value::Handle{actor_}, cell.schema().name,
                                            std::move(*value)});
        }
    }
}

// The hooks of the coming call may read what was written.
void VisitJournal::beforeInput() {
    noteWrites();
    std::ranges::move(takeResourceWrites(), std::back_inserter(input_));
}

// The call's own writes need no input, since a replay of the call makes them again.
void VisitJournal::afterInput(const Value& input, GraftStatus status) {
    if (mayHaveChanged(status)) {
        input_.push_back(input);
        takeResourceWrites();
        for (auto& [cell, known] : watched_) {
            known = contentOf(cell);
        }
    }
}

}  // namespace graft::host
