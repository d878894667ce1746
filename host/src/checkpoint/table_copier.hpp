#pragma once

#include "checkpoint/world_copy.hpp"
#include "storage/sparse_pool.hpp"

#include <graft/host/executor.hpp>

namespace graft::host {

/// What all the copying of one World has in common.
struct CopyContext {
    const WriteVersions& versions;
    PieceBytes& counted;
    Executor& executor;
    /// Null, or a copy of the table that is likely to have its present values.
    const TableCopy* likely = nullptr;
};

/// The tiles `first`, `first + step` and so on.
struct TileChoice {
    std::size_t first = 0;
    std::size_t step = 1;
    /// A tile that was only written since this version is left out, since it is likely to be
    /// written again.
    std::uint64_t busySince = UINT64_MAX;
};

/// Keeps the copy of one table up to date, and visits only the values that may have changed.
class TableCopier {
public:
    /// Null before the first `update`.
    const std::shared_ptr<const TableCopy>& copy() const { return copy_; }

    /// `pool` is null unless the table is that of a sparse pool. After a failure the copy is still
    /// good for the next `update`.
    Status update(const Table& table, std::uint16_t index, const SparsePool* pool,
                  const CopyContext& context, const TileChoice& choice = {});
    /// Says that the table is as in `copy` at that write version.
    void adopt(std::shared_ptr<const TableCopy> copy, std::uint64_t version) noexcept;
    /// Call it when the catalog has changed.
    void forgetTypes() { hasTypes_ = false; }

private:
    struct Job {
        std::size_t tile;
        std::size_t column;
        ValuesCopy made{};
        Status status{};
    };

    /// The copy for writing. One that a checkpoint has is replaced first.
    TableCopy& edit();
    void fit(const Table& table, std::uint16_t index);
    void updateTile(const Table& table, const SparsePool* pool, const CopyContext& context,
                    std::size_t tile, std::uint64_t busySince);
    void run(const Table& table, const CopyContext& context, Job& job) const noexcept;
    Status runJobs(const Table& table, const CopyContext& context);

    std::shared_ptr<const TableCopy> copy_;
    bool hasTypes_ = false;
    /// By tile: the write version at which it was last copied.
    std::vector<std::uint64_t> copiedAt_;
    std::vector<Job> jobs_;
    std::vector<std::size_t> updated_;
};

}  // namespace graft::host
