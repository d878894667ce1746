data = { toll = 1, takings = 0 }

function start(self)
  self:subscribe("lua.Signal")
  self:cancel(self:sendAfter(0.1, "lua.Signal", { number = 1000 }))
  self:sendAfter(0.1, "lua.Signal", { number = 1 })
  self:send("lua.Signal", { number = 10 })
  world.emit("lua.Signal", { number = 100 })
  world.spawn("", { ["core.Transform"] = { position = { x = 5, y = 2 } } }, { name = "guest" })
end

function onMessage(_, message)
  data.takings = data.takings + data.toll * math.tointeger(message.fields.number)
end

function onAnimationEvent(self, event)
  local guest = world.find("guest")
  assert(guest:alive() and guest:live() and guest:active() and guest:has("core.Transform"))
  assert(#world.with("core.Transform") == 2 and world.presented("") and world.time() >= 0.5)
  assert(world.near({ x = 0, y = 2 }, 1)[1] == self and guest:components()[1] == "core.Transform")
  assert(world.castRay({ x = 3, y = 2 }, { x = -3, y = 2 }) == nil)
  world.set("physics.Settings", "gravity.y", -1)
  guest:set("core.Transform", "position.x", world.get("physics.Settings", "gravity.y"))
  self:log(string.format("%s at %g, %d taken, %s at %g", event.marker,
    self:get("core.Transform", "position.y"), data.takings, guest:name(),
    guest:get("core.Transform").position.x))
end
