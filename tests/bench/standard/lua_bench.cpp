// What a Lua `update` costs, with the guard and the limits on.
#include "crowd.hpp"
#include "twins.hpp"

#include <graft/plugins/lua.hpp>

namespace {

/// Returns the last actor.
template <class Script>
graft::Actor fillSlots(Crowd& crowd, std::int64_t count, const Script& script) {
    graft::Actor last;
    for (std::int64_t i = 0; i < count; ++i) {
        last = crowd.spawn("twins.Still");
        require(static_cast<bool>(last.slots().add(script)), "a script was refused");
    }
    return last;
}

/// The twin is an empty `update` of a script slot in C++.
void luaEmptyUpdate(benchmark::State& state) {
    Crowd crowd;
    crowd.setAsset("empty.lua", "function update(self, tick) end");
    fillSlots(crowd, state.range(0), graft::lua::Script{"empty.lua"});
    Crowd twin;
    fillSlots(twin, state.range(0), twins::Idler{});
    compareFrames(state, crowd, twin);
}

/// The twin is a C++ component that does the same, with the same notified write.
void luaTypicalUpdate(benchmark::State& state) {
    Crowd crowd;
    crowd.setAsset("walker.lua", R"(
        data = { speed = 2.0, walked = 0.0, steps = 0 }

        function update(self, tick)
          data.walked = data.walked + data.speed * tick.dt
          data.steps = data.steps + 1
          local position = self:get("core.Transform", "position")
          position.x = position.x + data.speed * tick.dt
          self:set("core.Transform", "position", position)
        end)");
    const graft::Actor last = fillSlots(crowd, state.range(0), graft::lua::Script{"walker.lua"});
    Crowd twin;
    const graft::Actor lastTwin = twin.fill(state.range(0), "twins.Walking");
    compareFrames(state, crowd, twin);
    require(std::abs(last.get<twins::Transform>()->position.x -
                     lastTwin.get<twins::Transform>()->position.x) < 1e-2F,
            "the script has not walked");
}

BENCHMARK(luaEmptyUpdate)->Apply(upTo<100'000>);
BENCHMARK(luaTypicalUpdate)->Apply(upTo<100'000>);

}  // namespace
