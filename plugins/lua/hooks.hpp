#pragma once

#include <array>
#include <cstddef>

namespace graft::lua {

/// The global functions of a script that the plugin calls.
enum class Hook {
    awake,
    start,
    onActivate,
    onDeactivate,
    onEnable,
    onDisable,
    update,
    fixedUpdate,
    lateUpdate,
    onCollision,
    onTrigger,
    onCollisionCorrection,
    onAnimationEvent,
    onMessage,
    onChanged,
    onEnvironmentPreview,
    onReady,
    onReloaded,
    onDestroy
};

inline constexpr auto hookNames = std::to_array<const char*>(
    {"awake", "start", "onActivate", "onDeactivate", "onEnable", "onDisable", "update",
     "fixedUpdate", "lateUpdate", "onCollision", "onTrigger", "onCollisionCorrection",
     "onAnimationEvent", "onMessage", "onChanged", "onEnvironmentPreview", "onReady", "onReloaded",
     "onDestroy"});

constexpr std::size_t indexOf(Hook hook) {
    return static_cast<std::size_t>(hook);
}

constexpr bool isTickHook(Hook hook) {
    return hook == Hook::update || hook == Hook::fixedUpdate || hook == Hook::lateUpdate;
}

static_assert(hookNames.size() == indexOf(Hook::onDestroy) + 1);

}  // namespace graft::lua
