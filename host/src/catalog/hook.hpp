#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::host {

// ROW(name, reachesScripts) for each member of GraftComponentDesc that is called for one actor at a
// time. A row makes the Hook and its name, and has the host read the plugin's function.
// clang-format off
#define GRAFT_ACTOR_HOOKS(ROW)                                                             \
    ROW(awake, true) ROW(start, true) ROW(onActivate, true) ROW(onDeactivate, true)        \
    ROW(onEnable, true) ROW(onDisable, true) ROW(onMessage, true) ROW(onCollision, true)   \
    ROW(onTrigger, true) ROW(onCollisionCorrection, true) ROW(onAnimationEvent, true)      \
    ROW(onEnvironmentPreview, true) ROW(onReady, true) ROW(onChanged, true)                \
    ROW(onAcquire, false) ROW(onRelease, false) ROW(onClone, false) ROW(onRemove, false)   \
    ROW(onReloaded, true) ROW(onDestroy, true) ROW(validate, true)
// clang-format on

#define GRAFT_HOOK_ENUMERATOR(name, reachesScripts) name,
/// The tick hooks of components come first, so that they can index an array of their own.
enum class Hook : std::uint8_t {
    update,
    fixedUpdate,
    lateUpdate,
    integrate,
    GRAFT_ACTOR_HOOKS(GRAFT_HOOK_ENUMERATOR)
};
#undef GRAFT_HOOK_ENUMERATOR

#define GRAFT_HOOK_NAME(name, reachesScripts) #name,
/// In the order of Hook.
inline constexpr auto hookNames = std::to_array<std::string_view>(
    {"update", "fixedUpdate", "lateUpdate", "integrate", GRAFT_ACTOR_HOOKS(GRAFT_HOOK_NAME)});
#undef GRAFT_HOOK_NAME

inline constexpr std::size_t hookCount = hookNames.size();
inline constexpr std::size_t tickHookCount = 3;

constexpr std::size_t indexOf(Hook hook) {
    return static_cast<std::size_t>(hook);
}

/// By `indexOf`.
using Hooks = std::bitset<hookCount>;

template <Hook... hooks>
bool hasAnyOf(Hooks set) {
    constexpr Hooks wanted(((1ULL << indexOf(hooks)) | ...));
    return (set & wanted).any();
}

/// By GraftPhase.
inline constexpr auto phaseNames = std::to_array<std::string_view>(
    {"", "frame_start", "pre_physics", "fixed_update", "physics", "post_physics", "animation",
     "post_update", "late_update", "frame_end"});

}  // namespace graft::host
