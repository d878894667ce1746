#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/base.h>

#include <cstdint>
#include <string_view>

namespace graft::host {

/// A step of a frame, or one call into a plugin. Its texts last for the call of `begin`.
struct Zone {
    /// Such as "pre_physics", "onEnable", "onAdded", or the name of a system.
    std::string_view name;
    /// Empty for a step of the frame.
    std::string_view plugin{};
    /// The component, script or swarm, if the call concerns one.
    std::string_view type{};
    /// Zero if the call concerns no single actor.
    GraftActor actor = 0;
    std::string_view actorName{};
    /// The running frame, or else the last.
    std::uint64_t frame = 0;
};

/// Is told on the game thread as each zone begins and ends. Zones nest. It must not call a World.
class Profiler {
public:
    Profiler() = default;
    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;
    virtual ~Profiler() = default;

    virtual void begin(const Zone& zone) = 0;
    virtual void end() = 0;

    /// If so, a tick hook is called for one actor at a time, and parallel components run on the
    /// game thread. That is much slower, and changes no result. Otherwise a zone is a tile, or all
    /// tiles that workers run together.
    virtual bool perActor() const { return false; }
};

}  // namespace graft::host

#include <graft/restore_macros.h>
