#pragma once

#include "game/game.hpp"

#include <graft/tools/command.hpp>

#include <span>

namespace graft::tools {

struct Invocation : Arguments {
    /// For a command about the past: its ACTOR as `World::find` takes it.
    std::string pastActor;
    /// The line began with `also`, so an undo takes it back together with the previous edit.
    bool continuesStep = false;
};

Reply reply(const graft::Result& result);
Reply reply(const host::Status& status);
Reply reply(const host::Report& report);

/// For a usage whose word at `index` is "[--force]".
host::Force forceOf(const Arguments& arguments, std::size_t index);

struct BuiltInCommand {
    enum class Use {
        action,
        /// It changes nothing and is quick, so a client may subscribe to it.
        query,
        /// It changes nothing, and its ACTOR need not live now.
        past
    };

    using Run = Reply (*)(Game& game, const Invocation& arguments);

    constexpr BuiltInCommand(std::string_view itsUsage, Run itsRun, Use itsUse = Use::action)
        : usage(itsUsage), run(itsRun), use(itsUse) {}
    constexpr BuiltInCommand(std::string_view itsUsage, Run itsRun, Edit::Kind itsEdit)
        : usage(itsUsage), run(itsRun), edit(itsEdit) {}

    /// `resource` reads unless it is given JSON.
    Use useWith(const Arguments& arguments) const {
        return edit == Edit::Kind::resource && !arguments.json ? Use::query : use;
    }

    /// Such as "get ACTOR COMPONENT [FIELD]". It is both the help text and the grammar.
    std::string_view usage;
    Run run;
    Use use = Use::action;
    /// For a command that changes the World: the edit that `savescene` and Play see.
    std::optional<Edit::Kind> edit{};
};

inline constexpr BuiltInCommand::Use asQuery = BuiltInCommand::Use::query;

std::span<const BuiltInCommand> builtInCommands();

}  // namespace graft::tools
