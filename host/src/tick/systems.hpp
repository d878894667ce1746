#pragma once

#include "invoke/subsystem.hpp"

namespace graft::host {

/// Runs plugins' systems, and makes the resources in which they and others keep their state.
class Systems : Subsystem {
public:
    explicit Systems(const Subsystem& base) : Subsystem(base) {}

    /// Gives the World each declared resource that it lacks.
    void makeResources();

    void run(Turn turn, const GraftTick& tick, bool paused);

    void setUp(Context& context);
    /// Before a reload commits: notes the values that the build's `cleanUp` is to see.
    void rememberStates(Context& context) const;
    void cleanUp(Context& context);

private:
    /// Null if the system has no state, or making the state failed.
    void* stateOf(const Context& context, const SystemDescription& system) const;
};

}  // namespace graft::host
