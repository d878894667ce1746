#include "world/actor_records.hpp"

#include <utility>

namespace graft::host {

GraftActor ActorRecords::add() {
    std::uint32_t index = firstFree_;
    if (index == noRow) {
        index = static_cast<std::uint32_t>(records_.size());
        records_.emplace_back();
    }
    ActorRecord& record = records_[index];
    firstFree_ = std::exchange(record.row, noRow);
    record.stage = Stage::drafted;
    ++size_;
    return handleAt(index);
}

void ActorRecords::remove(GraftActor actor, Handle handle) {
    ActorRecord& record = records_[indexOf(actor)];
    const std::uint32_t generation = record.generation + (handle == Handle::seen ? 1 : 0);
    record = ActorRecord();
    record.generation = generation;
    --size_;
    // A record that has used up its generations is never used again.
    if (record.generation != 0) {
        record.row = std::exchange(firstFree_, indexOf(actor));
    }
}

std::vector<GraftActor> ActorRecords::freeHandles() const {
    std::vector<GraftActor> handles;
    for (std::uint32_t index = firstFree_; index != noRow; index = records_[index].row) {
        handles.push_back(handleAt(index));
    }
    return handles;
}

std::vector<GraftActor> ActorRecords::handles() const {
    std::vector<GraftActor> handles;
    handles.reserve(size_);
    for (std::uint32_t index = 0; index < records_.size(); ++index) {
        if (records_[index].stage != Stage::free) {
            handles.push_back(handleAt(index));
        }
    }
    return handles;
}

}  // namespace graft::host
