#pragma once

#include "catalog/catalog.hpp"

#include <functional>
#include <type_traits>
#include <vector>

namespace graft::host {

class Node;
class Reclaimer;
class StateCopier;
class StateReader;
class StateWriter;
struct ValueKey;

/// A subsystem that holds state from one frame to the next. WorldState lists them all. Saving,
/// restoring, checkpoints, hashing, comparing and parking go through that list, and know no kind by
/// name.
class StateKind {
public:
    /// `role` is what the value's type must be; otherwise the value counts as parked. The visitor
    /// may replace the key. If it leaves an empty key, it has taken the value over, and the kind
    /// forgets whatever held the value.
    using ValueVisitor = std::function<void(ValueKey& value, Role role)>;

    virtual ~StateKind() = default;

    /// Puts each of the kind's keys, also an empty one: a save may have only the keys that are put.
    /// The hash and the comparison of Worlds read what is written here.
    virtual void save(StateWriter& writer) const = 0;
    /// Fills a new World that has its actors, and the state of the kinds that are listed earlier.
    virtual void restore(StateReader& reader, Node root);
    /// Restores what has to be there before the actors and their values are read.
    virtual void restoreBeforeActors(StateReader& reader, Node root);

    /// Names each member that lasts from one frame to the next, for a checkpoint to copy or to put
    /// back. It has to make the same calls each time.
    virtual void copyState(StateCopier& copier) = 0;
    /// Called when members have been put back, to mend what points into them. In a World that has
    /// held that state before, a failure to allocate has to leave the kind sound.
    virtual void noteCopiedBack() {}

    /// Visits the values that the kind keeps in the ValueStore. Several threads may list parked
    /// values at once, so write nothing unless the visitor has changed a key.
    virtual void forEachValue(const ValueVisitor& /*visit*/) {}
    /// Called in the teardown of an actor whose record has `hasExtraState` set.
    virtual void forgetActor(GraftActor /*actor*/) {}

    /// Called after each change of plugins.
    virtual void noteNewTypes() {}
    /// Follows a late rename. By default it converts the values of `forEachValue`.
    virtual void reclaim(Reclaimer& reclaimer);
    /// Called after a purge has taken a type's values, for other references to the type.
    virtual void forgetType(TypeIndex /*type*/) {}

protected:
    /// `forEachValue` for a list in which each item holds the value `keyOf(item)`.
    template <class Item, class KeyOf>
    static void visitValues(std::vector<Item>& items, KeyOf keyOf, Role role,
                            const ValueVisitor& visit) {
        for (Item& item : items) {
            visit(std::invoke(keyOf, item), role);
        }
        std::erase_if(items,
                      [&](const Item& item) { return std::invoke(keyOf, item).type == noType; });
    }
};

/// The kinds of state of one World, in the order of their keys in a save.
class StateKinds {
public:
    /// Passes over a subsystem that is no StateKind.
    template <class Kind>
    void add(Kind& kind) {
        if constexpr (std::is_base_of_v<StateKind, Kind>) {
            all_.push_back(&kind);
            if (!std::is_same_v<decltype(&Kind::forgetActor), decltype(&StateKind::forgetActor)>) {
                forgetting_.insert(forgetting_.begin(), &kind);
            }
        }
    }

    auto begin() const { return all_.begin(); }
    auto end() const { return all_.end(); }

    void forgetActor(GraftActor actor) const {
        for (StateKind* kind : forgetting_) {
            kind->forgetActor(actor);
        }
    }

private:
    std::vector<StateKind*> all_;
    /// Only the kinds that override `forgetActor`, the last first.
    std::vector<StateKind*> forgetting_;
};

}  // namespace graft::host
