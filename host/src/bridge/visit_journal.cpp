#include "bridge/visit_journal.hpp"

#include "schema/encode.hpp"

#include <algorithm>

namespace graft::host {

VisitJournal::VisitJournal(Dispatcher& world, unsigned depth, std::vector<TypeIndex> written)
    : world_(&world), written_(std::move(written)) {
    world.journal()->beforeInput();
    outer_ = world.exchangeJournal({this, world.invoker().depth() + depth});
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
        if (const Cell cell = world_->storage().find(actor, type)) {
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
    std::ranges::move(takeLentWrites(), std::back_inserter(input_));
}

// What the call itself wrote, it writes again in a replay.
void VisitJournal::afterInput(const Value& input, GraftStatus status) {
    if (mayHaveChanged(status)) {
        input_.push_back(input);
        takeLentWrites();
        for (auto& [cell, known] : watched_) {
            known = contentOf(cell);
        }
    }
}

}  // namespace graft::host
