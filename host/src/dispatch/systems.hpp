#pragma once

#include "dispatch/part.hpp"

namespace graft::host {

/// Runs plugins' systems, and makes the resources in which they and others keep their state.
class Systems : Part {
public:
    explicit Systems(const Part& part) : Part(part) {}

    /// Gives the World each declared resource that it lacks.
    void makeResources();

    void run(Turn turn, const GraftTick& tick, bool paused);

    void setUp(Context& context);
    /// Before a reload commits: notes the values that the build's `cleanUp` is to see.
    void rememberStates(Context& context) const;
    void cleanUp(Context& context);

private:
    /// Null if it has none, or making it failed.
    void* stateOf(const Context& context, const SystemDescription& system) const;
};

}  // namespace graft::host
