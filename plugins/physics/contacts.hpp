#pragma once

#include "mirror.hpp"
#include "pair.hpp"

#include <vector>

namespace graft::physics {

/// A pair that one step deals with.
struct Contact {
    Touch touch;
    /// A body that does not run is null in it.
    Pair pair;
    bool isValid = false;
    /// Whether it had entered before this step.
    bool wasReported = false;
    /// Whether they have touched during the step. They may be apart again at its end.
    bool hasMet = false;
    /// Whether they touch at the end.
    bool lasts = false;

    /// Of a one-way pair: whether it has passed through before or as this step began, and whether
    /// it does at the end. Nobody hears of a pair that passes.
    bool wasPassing = false;
    bool passes = false;

    void setSpot(const Spot& spot);
    /// For a one-way pair with that manifold: the body that the other's top bears, or else null.
    Proxy* rider(const Manifold& manifold, float dt) const;
};

/// The pairs that a step solves and reports, in the order of their keys. Those between bodies at
/// rest are not among them.
class Contacts {
public:
    explicit Contacts(Mirror& mirror) : mirror_(&mirror) {}

    std::vector<Contact>& all() { return contacts_; }
    void clear() { contacts_.clear(); }

    /// It sorts `touches`.
    void addReported(std::vector<Touch>& touches);

    /// Each takes a sorted list. The pairs overlap as the step begins, have met in it, or overlap
    /// as it ends.
    void addBeginning(const std::vector<Overlap>& overlaps);
    void addMet(const std::vector<Overlap>& overlaps);
    void addLasting(const std::vector<Overlap>& overlaps);
    /// For pairs that overlapped as the step began. That is no news if they have been reported.
    void addMetIfNew(const std::vector<Overlap>& overlaps);

    /// Sets each `isValid`.
    void check();

    /// Tells the host what has ended, begun and goes on, and drops the pairs that do not touch.
    void report(World world, float dt);

private:
    template <class Item, class Update>
    void merge(const std::vector<Item>& items, Update update);
    Contact contactOf(const Touch& touch) const;
    static Contact contactOf(const Overlap& overlap);

    Mirror* mirror_;
    std::vector<Contact> contacts_;
};

}  // namespace graft::physics
