#pragma once

#include "contacts.hpp"
#include "movers.hpp"

#include <vector>

namespace graft::physics {

/// Decides which movers fall asleep. Dynamic bodies that touch or are joined form an island, and
/// sleep together.
///
/// Being slow is not enough. The fastest body of the island must also be about to stop by itself,
/// so a body that drifts, rolls or spins on, however slowly, stays awake.
class Islands {
public:
    /// Sets `fallsAsleep`, and counts the time for which each mover has been calm.
    void judge(Mirror& mirror, Movers& movers, const std::vector<Contact>& contacts, float dt);

private:
    /// The greatest of some speeds, and whether that one goes on.
    using Fastest = std::pair<float, bool>;

    struct Island {
        /// The index of a mover in the same island. The mover that names itself has the totals.
        std::uint32_t root = 0;
        bool isRestless = false;
        Fastest linear;
        Fastest angular;
    };

    std::uint32_t rootOf(std::uint32_t index);
    void join(const Proxy& one, const Proxy& other);

    /// One for each mover.
    std::vector<Island> islands_;
};

}  // namespace graft::physics
