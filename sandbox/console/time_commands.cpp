#include "console/time_commands.hpp"

#include "console/references.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <array>

namespace graft::sandbox {
namespace {

using host::Value;

Reply step(Game& game, const Arguments& arguments) {
    host::Status outcome;
    for (std::uint64_t frame = 0; frame < arguments.count.value_or(1) && !stopRequested();
         ++frame) {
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

Reply save(Game& game, const Arguments& arguments) {
    return reply(game.world().save(host::pathFromUtf8(arguments.words[0])));
}

Reply openSave(Game& game, const Arguments& arguments) {
    return reply(game.open(host::pathFromUtf8(arguments.words[0]), forceOf(arguments, 1)));
}

Reply rewindWorld(Game& game, const Arguments& arguments) {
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

Reply replay(Game& game, const Arguments& arguments) {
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

Reply history(Game& game, const Arguments& /*arguments*/) {
    const host::HistoryStatus status = game.world().history();
    return Value(Value::Object{{"oldest", status.oldest},
                               {"frame", game.world().frame()},
                               {"newest", status.newest},
                               {"checkpoints", status.checkpoints},
                               {"bytes", status.bytes}});
}

Reply beginPlay(Game& game, const Arguments& /*arguments*/) {
    return reply(game.play());
}

Reply endPlay(Game& game, const Arguments& /*arguments*/) {
    return reply(game.stop());
}

constexpr auto timeTable = std::to_array<Command>({
    {"step [N]", step},
    {"save FILE", save},
    {"open FILE [--force]", openSave},
    {"rewind FRAMES [--force]", rewindWorld},
    {"replay [FRAMES]", replay},
    {"history", history},
    {"play", beginPlay},
    {"stop", endPlay},
});

}  // namespace

std::span<const Command> timeCommands() {
    return timeTable;
}

}  // namespace graft::sandbox
