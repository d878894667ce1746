#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::host {

enum class Hook : std::uint8_t {
    awake,
    start,
    onActivate,
    onDeactivate,
    onEnable,
    onDisable,
    update,
    onMessage,
    onChanged,
    onRemove,
    onReloaded,
    onDestroy
};

/// In the order of Hook.
inline constexpr auto hookNames = std::to_array<std::string_view>(
    {"awake", "start", "onActivate", "onDeactivate", "onEnable", "onDisable", "update", "onMessage",
     "onChanged", "onRemove", "onReloaded", "onDestroy"});

inline constexpr std::size_t hookCount = hookNames.size();

constexpr std::size_t indexOf(Hook hook) {
    return static_cast<std::size_t>(hook);
}

static_assert(indexOf(Hook::onDestroy) + 1 == hookCount);

}  // namespace graft::host
