#include "checkpoint/swarm_restorer.hpp"

namespace graft::host {

Status SwarmRestorer::prepare(Memory& memory, ValueRestorer& values) {
    const TypePtr& type = rows_->prototype().sharedType();
    if (!type->plain) {
        made_ = std::make_unique<DenseRows>(rows_->sharedPrototype(), memory);
    }
    if (!(made_ ? *made_ : *rows_).reserve(wanted_->size)) {
        return valueOperationFailed(*type);
    }
    for (std::size_t block = 0; made_ && block < wanted_->blocks.size(); ++block) {
        const ValuesCopy& copy = wanted_->blocks[block];
        for (const Packing::Packed packed :
             packing_->split(copy.flat.bytes(), copy.deep.bytes(), rowsIn(block))) {
            const Result<Instance> value = ValueRestorer::make(*packing_, packed, type);
            if (!value || !made_->append(value->data())) {
                return value ? valueOperationFailed(*type) : value.error();
            }
            values.restoreOrders(*packing_, packed, *type, made_->value(made_->size() - 1));
        }
    }
    return {};
}

void SwarmRestorer::commit(ValueRestorer& values) noexcept {
    if (made_) {
        rows_->swap(*made_);
        return values.restoreParked(rows_->parkedFields(), {}, wanted_->parked);
    }
    rows_->setSize(wanted_->size);
    for (std::size_t block = 0; block < wanted_->blocks.size(); ++block) {
        packing_->unpackFlat(wanted_->blocks[block].flat.bytes().data(),
                             rows_->value(rowAt(block, 0)), rowsIn(block));
    }
    values.restoreParked(rows_->parkedFields(), present_->parked, wanted_->parked);
}

}  // namespace graft::host
