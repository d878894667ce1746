#pragma once

#include "dispatch/part.hpp"
#include "dispatch/tile_tick.hpp"

namespace graft::host {

/// Requests to change swarms, which a callback defers, and their updates.
class Swarms : Part {
public:
    explicit Swarms(const Part& part) : Part(part) {}

    GraftStatus add(TypeIndex type, const void* value);
    GraftStatus remove(TypeIndex type, std::size_t row);
    GraftStatus clear(TypeIndex type);

    /// In the order of their first use.
    void integrate(const Sweep& sweep);

    bool haveChanges() const { return changed_; }
    void noteChanges() { changed_ = true; }
    void applyChanges();

private:
    /// Applies its changes, unless a callback is running.
    GraftStatus settle(Swarm& swarm);

    bool changed_ = false;
};

}  // namespace graft::host
