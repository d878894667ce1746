#pragma once

#include "checkpoint/table_copier.hpp"

namespace graft::host {

class DenseRows;
class WorldState;

/// Makes the copies of one World. It keeps the latest, and each next one costs what has changed.
class WorldCopier {
public:
    WorldCopier() = default;
    WorldCopier(const WorldCopier&) = delete;
    WorldCopier& operator=(const WorldCopier&) = delete;

    /// Between frames. It fails only if a plugin's code or an allocation does. The copy must not
    /// outlive this object. If the World is `likely` to equal an earlier copy, the values are only
    /// compared with that.
    Result<std::shared_ptr<const WorldCopy>> copy(WorldState& world,
                                                  const WorldCopy* likely = nullptr);

    /// Call it after a frame, to do a part of the work of a copy that is due in `framesLeft`
    /// frames.
    void prepare(WorldState& world, std::uint64_t framesLeft) noexcept;

    /// Says that the World has just been given that state.
    void adopt(WorldState& world, const WorldCopy& copy) noexcept;
    /// Drops the latest copy. Call it when another WorldState has taken the place of the World's.
    void forget() noexcept;

    bool hasMade(const WorldCopy& copy) const { return copy.maker == &counted_; }
    /// The memory of the pieces of all copies that exist.
    std::size_t bytes() const { return counted_; }

private:
    CopyContext contextOf(WorldState& world);
    void followCatalog(WorldState& world);
    Status updateTables(WorldState& world, const TileChoice& choice, bool onlySlowTables,
                        const WorldCopy* likely = nullptr);
    void updateActors(WorldState& world, const TileChoice& choice);
    Status updateSwarms(WorldState& world);
    Status updateRows(const DenseRows& rows, const Packing& packing, DenseCopy& copy);

    PieceBytes counted_ = 0;
    /// All but its tables, which the TableCopiers have.
    WorldCopy latest_;
    std::vector<TableCopier> archetypes_;
    std::vector<TableCopier> attached_;
    std::vector<TableCopier> stored_;
    /// By block: the write version at which its names were last copied.
    std::vector<std::uint64_t> namesCopiedAt_;
    /// The write version at the end of the previous frame.
    std::uint64_t preparedAt_ = 0;
};

}  // namespace graft::host
