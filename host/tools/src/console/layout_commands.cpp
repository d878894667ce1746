#include "console/layout_commands.hpp"

#include "console/dispatch.hpp"

#include <graft/host/json.hpp>

#include <array>

namespace graft::tools {
namespace {

using host::Value;

template <graft::Result (Actor::*change)(std::string_view) const>
Reply changeActor(Game& game, const Invocation& arguments) {
    const Actor actor(game.world().view().context(), arguments.actor);
    return reply((actor.*change)(arguments.words[0]));
}

/// It is the commands that a user would type, as one step.
Reply placeActor(Game& game, const Invocation& arguments) {
    const std::string transform = " core.Transform";
    Reply made = runLine(game, "spawn " + host::toJson(arguments.words[0]));
    if (!made) {
        return made;
    }
    const std::string actor = host::toJson(*made);
    Reply status = runLine(game, "get " + actor + transform)
                       ? Value()
                       : runLine(game, "also add " + actor + transform);
    if (status) {
        status = runLine(
            game, "also set " + actor + transform + " position " + host::toJson(*arguments.json));
    }
    if (!status) {
        (void)runLine(game, "also destroy " + actor);
    }
    return status ? made : status;
}

Reply peekAtLayer(Game& game, const Invocation& arguments) {
    return reply(game.peek(arguments.words[0], arguments.on));
}

template <bool forward>
Reply undoOrRedo(Game& game, const Invocation& /*arguments*/) {
    const host::Result<std::string> label = game.undoOrRedo(forward);
    return label ? Reply(*label) : label.error();
}

constexpr auto layoutTable = std::to_array<BuiltInCommand>({
    {"rename ACTOR NAME", changeActor<&Actor::setName>, Edit::Kind::rename},
    {"layer ACTOR LAYER", changeActor<&Actor::setLayer>, Edit::Kind::move},
    {"place ARCHETYPE JSON", placeActor},
    {"peek LAYER true|false", peekAtLayer},
    {"undo", undoOrRedo<false>},
    {"redo", undoOrRedo<true>},
});

}  // namespace

std::span<const BuiltInCommand> layoutCommands() {
    return layoutTable;
}

}  // namespace graft::tools
