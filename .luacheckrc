-- What the lua plugin gives a script, and the hooks that one may define.
std = "lua54"
max_line_length = 100
read_globals = { "world" }
globals = {
  "data", "awake", "start", "onActivate", "onDeactivate", "onEnable", "onDisable", "update",
  "fixedUpdate", "lateUpdate", "onCollision", "onTrigger", "onCollisionCorrection",
  "onAnimationEvent", "onMessage", "onChanged", "onEnvironmentPreview", "onReady", "onReloaded",
  "onDestroy",
}
