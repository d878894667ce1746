#include "console/time_commands.hpp"

#include "console/references.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <array>

namespace graft::tools {
namespace {

using host::Value;

Reply step(Game& game, const Invocation& arguments) {
    host::Status outcome;
    for (std::uint64_t frame = 0;
         frame < arguments.count.value_or(1) && !game.services().isInterrupted(); ++frame) {
        const host::Report changes = game.applyChanges();
        if (outcome && !changes.faults.empty()) {
            const host::Fault& fault = changes.faults.front();
            outcome = host::Error{fault.kind == host::Fault::Kind::exception ? GRAFT_ERROR_EXCEPTION
                                                                             : GRAFT_ERROR_FAULT,
                                  summarise(fault)};
        }
        const host::Status status = game.advance();
        outcome = outcome ? status : outcome;
        if (game.hasQuit() || (!status && status.error().code == GRAFT_ERROR_OUT_OF_MEMORY)) {
            break;
        }
    }
    return outcome ? Reply(game.world().frame()) : outcome.error();
}

Reply save(Game& game, const Invocation& arguments) {
    return reply(game.world().save(host::pathFromUtf8(arguments.words[0])));
}

Reply openSave(Game& game, const Invocation& arguments) {
    const host::Report report =
        game.world().open(host::pathFromUtf8(arguments.words[0]), forceOf(arguments, 1));
    game.followOpening();
    return reply(report);
}

Reply rewindWorld(Game& game, const Invocation& arguments) {
    const host::Result<host::Rewound> rewound =
        game.rewind(*arguments.count, forceOf(arguments, 0));
    if (!rewound) {
        return rewound.error();
    }
    Value value = Value::Object{{"frame", rewound->frame},
                                {"replayed", rewound->replayed},
                                {"codeChanged", rewound->codeChanged},
                                {"approximate", rewound->approximate}};
    if (!rewound->detour.empty()) {
        value.set("note", rewound->detour);
    } else if (rewound->codeChanged && rewound->replayed != 0) {
        value.set("note",
                  "the code has changed; this frame was reached by replay under the old code, and "
                  "then migrated");
    }
    return value;
}

Reply replay(Game& game, const Invocation& arguments) {
    game.applyChanges();
    const host::Result<host::Replayed> replayed =
        game.replay(arguments.count.value_or(host::Replayed::all));
    if (!replayed) {
        return replayed.error();
    }
    Value value = Value::Object{
        {"frame", replayed->frame},
        {"difference",
         replayed->difference ? formatActorIn(game, toValue(*replayed->difference)) : Value()}};
    for (const host::PluginStatus& plugin : game.runtime().plugins()) {
        if (plugin.state == host::PluginState::suspended) {
            value.set(
                "note",
                plugin.name + " is suspended, and does not run until its next build or `resume`");
        }
    }
    return value;
}

/// A client cannot count back from a frame that moves on while its line travels.
Reply seek(Game& game, const Invocation& arguments) {
    const std::uint64_t now = game.world().frame();
    const std::uint64_t frame = *arguments.count;
    if (frame == now) {
        return Value(Value::Object{{"frame", now}});
    }
    Invocation relative = arguments;
    relative.count = frame < now ? now - frame : frame - now;
    return frame < now ? rewindWorld(game, relative) : replay(game, relative);
}

Reply history(Game& game, const Invocation& /*arguments*/) {
    const host::HistoryStatus status = game.world().history();
    return Value(Value::Object{{"oldest", status.oldest},
                               {"frame", game.world().frame()},
                               {"newest", status.newest},
                               {"checkpoints", status.checkpoints},
                               {"bytes", status.bytes}});
}

Reply beginPlay(Game& game, const Invocation& /*arguments*/) {
    return reply(game.play());
}

Reply endPlay(Game& game, const Invocation& /*arguments*/) {
    return reply(game.stop());
}

constexpr auto timeTable = std::to_array<BuiltInCommand>({
    {"step [N]", step},
    {"save FILE", save},
    {"open FILE [--force]", openSave},
    {"rewind FRAMES [--force]", rewindWorld},
    {"replay [FRAMES]", replay},
    {"seek FRAME", seek},
    {"history", history, asQuery},
    {"play", beginPlay},
    {"stop", endPlay},
});

}  // namespace

std::span<const BuiltInCommand> timeCommands() {
    return timeTable;
}

}  // namespace graft::tools
