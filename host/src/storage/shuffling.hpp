#pragma once

#include "storage/storage.hpp"

#include <algorithm>
#include <random>
#include <vector>

namespace graft::host {

/// Permutes the orders that are not promised, to find a game that relies on one.
class Shuffling {
public:
    /// Permutes the rows of each table and swarm, and the order of the tables and of the swarms.
    /// The storage then has a Shuffling, for the orders that a frame works out.
    static Status begin(Storage& storage, std::uint64_t seed, std::uint64_t newestTimer);

    /// An even seed reverses each list, which is sure to exchange every pair.
    template <class Items>
    void permute(Items& items) {
        reverses_ ? std::reverse(items.begin(), items.end())
                  : std::shuffle(items.begin(), items.end(), random_);
    }

    /// The actors that lived when it began, sorted.
    const std::vector<GraftActor>& actors() const { return actors_; }
    bool had(GraftActor actor) const { return std::ranges::binary_search(actors_, actor); }
    /// The highest ids that had been given out.
    std::uint64_t newestTimer() const { return newestTimer_; }
    std::uint64_t newestSlot() const { return newestSlot_; }

private:
    Shuffling(std::uint64_t seed, std::vector<GraftActor> actors);

    Status permuteRows(Storage& storage, Table& table, SparsePool* pool);
    Status permuteRows(DenseRows& rows, Memory& memory);

    std::mt19937_64 random_;
    bool reverses_;
    std::vector<GraftActor> actors_;
    std::uint64_t newestTimer_ = 0;
    std::uint64_t newestSlot_ = 0;
};

}  // namespace graft::host
