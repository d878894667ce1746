// Lua scripts, with all their bindings.
#include "rig.hpp"
#include "targets.hpp"
#include "zoo.hpp"

#include <graft/host/json.hpp>

namespace graft::fuzz {
namespace {

constexpr const char* scriptedScene = R"({"actors": [
  {"name": "a", "archetype": "z.Guest", "components": {"core.Transform": {}, "z.Note": {},
   "spatial.SpatialIndexed": {}, "physics.Body": {"motion": "dynamic", "colliders": [{}]},
   "lua.Scripts": ["a.lua", {"file": "a.lua", "owner": "z.Note", "data": {"n": 2, "list": [1, {}]}}]}},
  {"name": "b", "archetype": "k.Thing", "components": {"core.Transform": {"position": {"x": 0.5}},
   "physics.Body": {"colliders": [{"trigger": true}]}, "lua.Scripts": "b.lua"}}]})";

/// No script is suspended.
bool allRun(host::World& world) {
    for (const char* name : {"a", "b"}) {
        const host::Result<GraftActor> actor = world.find(name);
        for (const host::SlotInfo& slot :
             actor ? must(world.slots(*actor)) : std::vector<host::SlotInfo>()) {
            if (const host::Result<host::Value> error = world.get(*actor, slot.name, "error");
                error && host::toJson(*error) != R"("")") {
                return false;
            }
        }
    }
    return true;
}

/// Two texts with a form feed between them are a script and an edit of it.
bool runScript(std::string_view bytes) {
    const std::size_t split = bytes.find('\f');
    Rig rig({"spatial", "physics", "lua"});
    host::World& world = rig.world();
    must(rig.runtime().setAsset("a.lua", std::string(bytes.substr(0, split))));
    must(rig.runtime().setAsset("b.lua",
                                "data = {n = 0} function onMessage() data.n = data.n + 1 end"));
    if (!world.loadSceneText(scriptedScene, "scene")) {
        rig.requireSound();
        return false;
    }
    for (int frame = 0; frame < 2; ++frame) {
        const host::Status status = world.step(1.0 / 60);
        require(status || status.error().code == GRAFT_ERROR_OUT_OF_MEMORY,
                "a script makes no plugin fault: " + (status ? "" : status.error().message));
    }
    if (split != std::string_view::npos) {
        must(rig.runtime().setAsset("a.lua", std::string(bytes.substr(split + 1))));
    }
    rig.requireSound();
    return allRun(world);
}

constexpr const char* actorSeed = R"lua(
function start(self)
  self:log(self:name() .. tostring(self) .. #self:components())
  self:set("z.Note", "text", "word") self:set("z.Note", { numbers = { 1, 2 } })
  self:set("z.Plain", "other", world.find("b")) print(self:get("z.Note", "numbers[0]"))
  self:setEnabled("z.Plain", self:enabled("z.Plain")) self:setActive(self:active())
  self:subscribe("z.Ping") self:send("z.Ping", { word = "w" }) self:sendNow("lua.Signal")
  self:cancel(self:sendAfter(0.01, "lua.Signal", { name = "n", actor = self }, 0.01))
  self:removeScript(self:addScript("b.lua", { n = 5, t = { true } }, "z.Plain"))
end
function update(self, tick)
  if self:has("core.Light") then self:remove("core.Light") else self:add("core.Light", { range = tick.dt }) end
  local thing = world.find("b")
  thing:set("k.Everything", thing:get("k.Everything"))
  self:set("@1", "data", self:get("@1", "data"))
end
function onMessage(self, message) data.last = message.fields self:unsubscribe("z.Ping") end
function onTrigger(self, trigger) data.other = trigger.other:alive() and trigger.other:live() end
function onChanged(_, change) data.changed = change.field end
)lua";

constexpr const char* worldSeed = R"lua(
function update(self)
  local made = world.spawn("z.Stone", { ["z.Note"] = { text = "t" }, ["lua.Scripts"] = { entries = { { file = "b.lua" } } } },
                           { name = "made", layer = "cellar", active = true })
  world.setPresented("cellar", not world.presented("cellar"))
  local pooled = world.acquire("z.Guest")
  if pooled then pooled:destroy() end
  world.set("z.Weather", "wind", world.get("z.Weather").wind + world.time() + math.random(3))
  world.emit("z.Ping", { word = tostring(#world.with("z.Plain")) })
  data.near = world.near({ x = 0 }, 3, "core.Transform")
  data.hit = { pcall(world.castRay, { x = -2 }, { x = 2, y = 0.1 }) }
  data[made] = self
  local part = self:spawn("z.Stone", { ["core.Transform"] = {} })
  part:setName("part") part:setLayer(made:layer()) part:setPeer(#world.peers()) part:leaveScene()
  data.family = { pcall(part.reparent, part, self), part:parent(), #self:children(), self:scene() }
  world.findSlot("a") world.playSound("a.wav") data.found = world.outcome("findSlot")
end
)lua";

constexpr const char* dataSeed = R"lua(
local Foe, origin = {}, { x = 0 }
Foe.__index = Foe
function Foe:hurt(n) self.hp = self.hp - n end
data = { n = 1, gone = true, nested = { rate = 0.5 } }
function start()
  data.foe = setmetatable({ hp = 9 }, Foe)
  data.same, data.pos, data.call, data.gone = data.foe, origin, Foe.hurt, nil
  data[{}], data[Foe], data[0.5], data[true] = data, 1, "a.b[", {}
end
function update() data.same:hurt(data.n) end
)lua";

constexpr const char* librarySeed = R"lua(
function update()
  local text = ("a=1, bb=(2)"):rep(3, ";") .. utf8.char(228)
  for key, value in text:gmatch("(%a+)%s*=(%d)") do data[key] = tonumber(value) end
  data.text = text:gsub("%b()", { ["(2)"] = "x" }):gsub("%f[%w].", string.upper):format()
  data.at = { text:find("b-=", 2), text:match("^()(.?)"), utf8.len(text), utf8.offset(text, -1) }
  local t = { string.unpack("i2z", string.pack("i2z", 7, "w")), text:byte(1, 30) }
  table.sort(t, function(a, b) return a > b end) table.insert(t, 2, table.remove(t)) table.move(t, 1, 3, 2)
  for _ = 1, 3 do for key in pairs(t) do rawset(t, key, next(t, key)) end end
  local callable <close> = setmetatable({}, { __call = select, __close = type, __index = t })
  print(pcall(callable, 1), table.concat({ table.unpack(callable, 1, 2) }, ","))
end
)lua";

std::vector<std::string> scriptSeeds() {
    return {actorSeed, worldSeed, librarySeed,
            dataSeed + ("\f" + std::string(dataSeed)) + "function onReloaded() data.n = 3 end"};
}

}  // namespace

Target scriptTarget() {
    return {"lua", runScript, scriptSeeds};
}

}  // namespace graft::fuzz
