-- Sends the enemies in. Save this file while the game runs, and the next wave obeys it.

local vaultAfter = 2 -- waves
local secondsPerWave = 14
local mostFoes = 60

-- What has to last is in `data`. These are the values of a new game.
data = { secondsLeft = 1 }

-- A place along the wall that is further from the player.
local function entrance()
  local player = world.find("player")
  local onLeft = player and player:get("core.Transform", "position.x") > 0
  return { x = (onLeft and -1 or 1) * (11 + 3 * math.random()), y = 15 * math.random() - 7.5 }
end

local function sendWave(self)
  local wave = world.get("arena.Score", "wave") + 1
  data.secondsLeft = secondsPerWave
  world.set("arena.Score", "wave", wave)

  local count = math.min(3 + 3 * wave, mostFoes - #world.with("arena.Foe"))
  self:log("wave " .. wave .. ": " .. count .. " enemies")
  for i = 1, count do
    local kind = i % 7 == 0 and "enemies.Brute" or "enemies.Runner"
    world.spawn(kind, { ["core.Transform"] = { position = entrance() } })
  end
end

function awake(self)
  self:subscribe("arena.GameOver")
end

function update(self, tick)
  data.secondsLeft = data.secondsLeft - tick.dt
  if #world.with("arena.Foe") == 0 then
    data.secondsLeft = math.min(data.secondsLeft, 1.5)
    if world.get("arena.Score", "wave") >= vaultAfter then
      -- The door takes the place of a piece of wall, and opens.
      world.setPresented("seal", false)
      world.setPresented("vault", true)
    end
  end
  if data.secondsLeft <= 0 then
    sendWave(self)
  end
end

function onMessage(_, message)
  if message.name == "arena.GameOver" then
    for _, foe in ipairs(world.with("arena.Foe")) do
      foe:destroy()
    end
  end
end
