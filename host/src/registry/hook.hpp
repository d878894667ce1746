#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::host {

// ROW(name) for each member of GraftComponentDesc that is called for one actor at a time.
// clang-format off
#define GRAFT_ACTOR_HOOKS(ROW)                                                           \
    ROW(awake) ROW(start) ROW(onActivate) ROW(onDeactivate) ROW(onEnable) ROW(onDisable) \
    ROW(onMessage) ROW(onCollision) ROW(onTrigger) ROW(onCollisionCorrection)            \
    ROW(onAnimationEvent) ROW(onEnvironmentPreview) ROW(onReady) ROW(onChanged)          \
    ROW(onAcquire) ROW(onRelease) ROW(onClone) ROW(onRemove) ROW(onReloaded)        \
    ROW(onDestroy) ROW(validate)
// clang-format on

#define GRAFT_HOOK_ENUMERATOR(name) name,
/// The tick hooks of components come first, so that they can index an array of their own.
enum class Hook : std::uint8_t {
    update,
    fixedUpdate,
    lateUpdate,
    integrate,
    GRAFT_ACTOR_HOOKS(GRAFT_HOOK_ENUMERATOR)
};
#undef GRAFT_HOOK_ENUMERATOR

#define GRAFT_HOOK_NAME(name) #name,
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
