// What each console command does.
#pragma once

#include <graft/host/runtime.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::sandbox {

/// What commands act on.
struct Game {
    host::Runtime& runtime;
    host::World& world;
    double dt;
    host::SceneOptions sceneOptions;
};

/// A command's arguments, checked against its usage.
struct Arguments {
    /// The first ACTOR.
    GraftActor actor = 0;
    /// The other words; an optional one that was left out is missing.
    std::vector<std::string> words;
    /// N or SIZE.
    std::uint64_t count = 1;
    /// NUMBER.
    double number = 0;
    /// true|false.
    bool on = false;
    /// JSON.
    std::optional<host::Value> json;
};

struct Command {
    /// Such as "get ACTOR COMPONENT [FIELD]". It is both the help text and the grammar.
    std::string_view usage;
    host::Result<host::Value> (*run)(const Game& game, const Arguments& arguments);
};

std::span<const Command> commands();

}  // namespace graft::sandbox
