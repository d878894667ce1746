#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/base.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace graft::host {

/// In the name that stands for a prefab's child, it follows the parent's name, before the key.
inline constexpr char childSeparator = '\x1f';

/// The prefab that such a name is a part of. A prefab's own name stays as it is.
inline std::string_view rootNameOf(std::string_view prefab) {
    return prefab.substr(0, prefab.find(childSeparator));
}

/// An actor that a scene has made as the child of another.
struct SceneChild {
    GraftActor actor = 0;
    GraftActor parent = 0;
    /// Its place among the "children" of its parent's entry. Nothing if only a prefab has it.
    std::optional<std::size_t> position{};
    /// If it comes from a prefab: a name that stands for that child wherever a prefab's can, and
    /// the "id" by which an entry overrides it.
    std::string prefab{};
    std::string key{};
};

}  // namespace graft::host

#include <graft/restore_macros.h>
