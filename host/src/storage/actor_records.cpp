#include "storage/actor_records.hpp"

#include "storage/state_copier.hpp"
#include "storage/state_stream.hpp"

#include <cstddef>

namespace graft::host {

static_assert(sizeof(ActorRecord) == sizeof(GraftLookupRecord) &&
              offsetof(ActorRecord, generation) == offsetof(GraftLookupRecord, generation) &&
              offsetof(ActorRecord, row) == offsetof(GraftLookupRecord, row) &&
              offsetof(ActorRecord, archetype) == offsetof(GraftLookupRecord, archetype));

void ActorRecords::grow() {
    // Doubling would leave up to 16 bytes an actor unused.
    if (records_.size() == records_.capacity()) {
        records_.reserve(records_.size() + records_.size() / 4 + 64);
    }
    records_.emplace_back();
    updateLookup();
    firstFree_ = static_cast<std::uint32_t>(records_.size() - 1);
}

void ActorRecords::copyState(StateCopier& copier) {
    copier.copy(firstFree_, size_);
}

void ActorRecords::save(StateWriter& writer) const {
    if (writer.isHashing()) {
        return;
    }
    std::vector<GraftActor> handles;
    for (std::uint32_t index = firstFree_; index != noRow; index = records_[index].row) {
        handles.push_back(handleAt(index));
    }
    writer.put("freeHandles", writer.numbers(handles));
}

void ActorRecords::restore(StateReader& reader, Node root) {
    const Node handles = root["freeHandles"];
    handles.check(reader.builder().setFreeHandles(StateReader::readHandles(handles)));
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
