#pragma once

#include "invoke/subsystem.hpp"
#include "invoke/tile_tick.hpp"

namespace graft::host {

/// Requests to change swarms, which a callback defers, and their updates.
class Swarms : public StateKind, Subsystem {
public:
    explicit Swarms(const Subsystem& base) : Subsystem(base) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void restoreBeforeActors(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forgetType(TypeIndex type) override;

    GraftStatus add(TypeIndex type, const void* value);
    GraftStatus remove(TypeIndex type, std::size_t row);
    GraftStatus clear(TypeIndex type);

    /// Runs the swarms' `integrate` hooks, in the order of the swarms' first use.
    void integrate(const Sweep& sweep);

    bool haveChanges() const { return changed_; }
    void applyChanges();

private:
    /// Applies its changes, unless a callback is running.
    GraftStatus applyOrQueue(Swarm& swarm);

    bool changed_ = false;
};

}  // namespace graft::host
