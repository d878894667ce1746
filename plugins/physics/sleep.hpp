#pragma once

#include "contacts.hpp"
#include "indexed_list.hpp"
#include "movers.hpp"

#include <vector>

namespace graft::physics {

/// Keeps the sleepers, and the touches between bodies that do not move, out of the steps.
///
/// Their records hold fingerprints, so whether one still holds follows from the World alone. To
/// review a body that has not changed does nothing. So it makes no difference whether a step
/// reviews the few bodies that are known to have changed or, after a reload, all.
class Sleep {
public:
    Sleep(Mirror& mirror, Movers& movers) : mirror_(&mirror), movers_(&movers) {}

    /// As IndexedList::follow.
    void follow(std::vector<Sleeper>& sleepers, std::vector<Touch>& touches, bool mayDiffer,
                std::vector<GraftActor>& changed);

    /// Makes the next review of the actor end the rest of its touches. Gives whether it has any.
    bool disturb(GraftActor actor);

    /// Wakes the actor's body if it has changed, and those that lean or hang on it.
    void review(GraftActor actor);
    /// Makes a mover of it and of its island, if it is a body that can move. It may be null.
    void wake(Proxy* proxy);
    void wakeAll();

    /// Removes the records that the calls above have ended, and gives the touches among them.
    std::vector<Touch>& takeEnded();

    bool isResting(const Pair& pair) const;

    /// Each stores it if it has come to rest, and gives whether it has.
    bool settle(const Mover& mover);
    bool settle(const Contact& contact);

private:
    /// Of the body and of all that joints tie to it.
    std::uint64_t fingerprintAsleep(const Proxy& proxy) const;
    void reviewAlone(GraftActor actor);
    bool holds(const Touch& touch) const;
    void endRest(std::uint32_t slot);
    void markAwake(Proxy* proxy);
    void spread();

    Mirror* mirror_;
    Movers* movers_;
    IndexedList<Sleeper> sleepers_;
    IndexedList<Touch> touches_;
    std::vector<std::uint32_t> endedSleepers_;
    std::vector<std::uint32_t> endedTouches_;
    /// The bodies whose neighbours are still to be woken.
    std::vector<GraftActor> waking_;
    std::vector<Touch> taken_;
};

}  // namespace graft::physics
