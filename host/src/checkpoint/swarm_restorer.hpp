#pragma once

#include "checkpoint/value_restorer.hpp"
#include "storage/dense_rows.hpp"

namespace graft::host {

/// Gives the rows of a swarm the content of a copy, in two halves.
class SwarmRestorer {
public:
    /// `present` is a copy of the rows as they are.
    SwarmRestorer(DenseRows& rows, const Packing& packing, const DenseCopy& present,
                  const DenseCopy& wanted)
        : rows_(&rows), packing_(&packing), present_(&present), wanted_(&wanted) {}

    Status prepare(Memory& memory, ValueRestorer& values);
    void commit(ValueRestorer& values) noexcept;

private:
    Row rowsIn(std::size_t block) const {
        return std::min(tileRows, wanted_->size - rowAt(block, 0));
    }

    DenseRows* rows_;
    const Packing* packing_;
    const DenseCopy* present_;
    const DenseCopy* wanted_;
    /// Null if the rows are plain, and so are overwritten in place.
    std::unique_ptr<DenseRows> made_;
};

}  // namespace graft::host
