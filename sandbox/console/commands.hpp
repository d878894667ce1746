#pragma once

#include "game/game.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::sandbox {

/// A command's arguments, checked against its usage.
struct Arguments {
    /// The first ACTOR.
    GraftActor actor = 0;
    /// For a command about the past: that word as `World::find` takes it.
    std::string pastActor;
    /// The other words; an optional one that was left out is missing.
    std::vector<std::string> words;
    /// N, SIZE or FRAMES.
    std::optional<std::uint64_t> count;
    /// NUMBER.
    double number = 0;
    /// true|false.
    bool on = false;
    /// JSON.
    std::optional<host::Value> json;
    /// The line began with `also`, so an undo takes it back together with the previous edit.
    bool continuesStep = false;
};

using Reply = host::Result<host::Value>;

Reply reply(const graft::Result& result);
Reply reply(const host::Status& status);
Reply reply(const host::Report& report);

/// For a usage whose word at `index` is "[--force]".
host::Force forceOf(const Arguments& arguments, std::size_t index);

struct Command {
    /// Such as "get ACTOR COMPONENT [FIELD]". It is both the help text and the grammar.
    std::string_view usage;
    Reply (*run)(Game& game, const Arguments& arguments);
    /// For a command that changes the World: the edit that `savescene` and Play see.
    std::optional<Edit::Kind> edit{};
    /// Its ACTOR need not live now.
    bool isAboutPast = false;
};

std::span<const Command> commands();

}  // namespace graft::sandbox
