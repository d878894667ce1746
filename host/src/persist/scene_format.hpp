// The structure of a scene, checked without regard to any plugin or World.
#pragma once

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>
#include <graft/spawn.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// It refers to the Value that it was read from.
struct Scene {
    struct Actor {
        /// How messages refer to the entry, such as `actors[2] ("hero")`.
        std::string label;
        std::string_view id{};
        Spawn spawn{};
        const Value::Object* components = nullptr;
        /// All of it, for `awake` to look into.
        const Value* entry = nullptr;
    };

    struct Layer {
        std::string_view name;
        bool presented = true;
    };

    std::vector<Actor> actors;
    std::vector<Layer> layers;
    /// An archetype, or empty.
    std::string_view player;
};

/// Decides whether a key that nobody knows is an error.
using UnknownKeyPolicy = std::function<Status(const Error&)>;

Result<Scene> readScene(const Value& document, const UnknownKeyPolicy& onUnknownKey);

}  // namespace graft::host
