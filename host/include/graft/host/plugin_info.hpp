// Facts about plugins, for tools.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/fault.hpp>
#include <graft/host/value.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace graft::host {

enum class PluginState {
    unloaded,  ///< Its data is parked.
    loaded,
    suspended  ///< It faulted. Its data stays, and none of its callbacks run.
};

/// A plugin that a Runtime has or has had.
struct PluginStatus {
    std::string name;
    std::string version;
    /// How many builds of this name have been loaded.
    std::uint32_t generation = 0;
    PluginState state = PluginState::unloaded;
    /// Empty for a plugin that is part of the program.
    std::filesystem::path file;
    /// What has suspended it.
    std::optional<Fault> fault{};
    /// It has said that a reload may change the course of the game.
    bool inexact = false;
};

/// What a plugin registers.
struct PluginContents {
    struct Dependency {
        std::string name;
        std::string version;
        bool optional = false;
    };

    struct Field {
        std::string name;
        /// Such as "float" or "list<game.Item>".
        std::string type;
        /// Null for a transient field.
        Value defaultValue;
        bool tunable = false;
        std::vector<std::string> formerNames;
        /// For an enum or flags.
        std::vector<std::string> members{};
    };

    /// A component, script, swarm, resource or message.
    struct Type {
        std::string name;
        std::uint32_t size = 0;
        std::uint32_t version = 1;
        bool migrates = false;
        std::vector<std::string> formerNames;
        std::vector<Field> fields;
        /// The hooks that were found. A misspelt one is missing here.
        std::vector<std::string> hooks;
        std::vector<std::string> requiredSiblings;
        std::vector<std::string> optionalSiblings;
        /// The resources that its tick hooks read.
        std::vector<std::string> resources;
        /// Such as "parallel", "post_physics" or "every 3 frames".
        std::vector<std::string> traits;
    };

    struct Archetype {
        std::string name;
        std::vector<std::string> formerNames;
        std::vector<std::string> components;
        std::string group;
    };

    struct System {
        std::string name;
        std::string phase;
        bool afterTicks = false;
        bool whilePaused = false;
    };

    struct Service {
        std::string name;
        std::uint32_t version = 0;
        bool threadSafe = false;
    };

    std::string name;
    std::string version;
    std::vector<Dependency> dependencies;
    std::vector<Type> components;
    std::vector<Type> scripts;
    std::vector<Type> swarms;
    std::vector<Type> resources;
    std::vector<Type> messages;
    /// Types of other plugins.
    std::vector<std::string> uses;
    std::vector<Archetype> archetypes;
    std::vector<System> systems;
    std::vector<Service> services;
    /// "onLoad", "onFirstLoad" or "onUnload", once for each callback.
    std::vector<std::string> callbacks;
    bool staysMapped = false;
    bool inexact = false;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
