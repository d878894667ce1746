#include "console/tool_commands.hpp"

#include "build/builder.hpp"
#include "console/references.hpp"
#include "game/display.hpp"
#include "scene/json_schema.hpp"
#include "scene/saving.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/survey.hpp>

#include <array>

namespace graft::sandbox {
namespace {

using host::Value;

Reply listActors(Game& game, const Arguments& arguments) {
    const host::Survey survey(game.world());
    Value::List list;
    for (const GraftActor actor :
         searchActors(game, arguments.words.empty() ? "" : arguments.words[0])) {
        const host::Survey::ActorInfo info = *survey.describe(actor);
        list.emplace_back(Value::Object{{"handle", Value::Handle{actor}},
                                        {"name", std::string(info.name)},
                                        {"archetype", std::string(info.archetype)},
                                        {"layer", std::string(info.layer)},
                                        {"active", info.active}});
        if (info.parent != 0) {
            list.back().set("parent", Value::Handle{info.parent});
        }
    }
    return Value(list);
}

Reply saveScene(Game& game, const Arguments& /*arguments*/) {
    if (game.isPlay()) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE, "a scene is saved from Edit; `stop` ends Play"};
    }
    const host::Result<std::vector<std::string>> files =
        game.undoStack().across([&] { return saveScenes(game.world(), game.edits()); });
    return files ? Reply(Value::List(files->begin(), files->end())) : files.error();
}

Reply writeSchema(Game& game, const Arguments& arguments) {
    return reply(writeSceneSchema(game.world(), host::pathFromUtf8(arguments.words[0])));
}

Reply hold(Game& game, const Arguments& arguments) {
    game.hold(arguments.on);
    return Value();
}

host::Error noBuilder() {
    return {GRAFT_ERROR_UNSUPPORTED,
            "there is no build command; give one with --build or --config, and without --no-watch"};
}

Reply requestBuild(Game& game, const Arguments& /*arguments*/) {
    if (game.tools().builder == nullptr) {
        return noBuilder();
    }
    game.tools().builder->request();
    return Value();
}

Reply describeBuilds(Game& game, const Arguments& /*arguments*/) {
    if (game.tools().builder == nullptr) {
        return noBuilder();
    }
    game.tools().builder->follow({});
    const Builder::Progress& progress = game.tools().builder->progress();
    Value::List errors;
    for (const Diagnostic& error : progress.errors) {
        errors.emplace_back(
            Value::Object{{"file", error.file}, {"line", error.line}, {"message", error.message}});
    }
    return Value(
        Value::Object{{"state", nameOf(progress.state)},
                      {"builds", progress.builds},
                      {"errors", errors},
                      {"buildSeconds", progress.buildSeconds},
                      {"graftSeconds", progress.graftSeconds ? *progress.graftSeconds : Value()}});
}

Reply setProfile(Game& game, const Arguments& arguments) {
    Tools& tools = game.tools();
    const Costs::Detail on = arguments.words.empty() ? Costs::Detail::on : Costs::Detail::actors;
    tools.costs.setDetail(arguments.on ? on : Costs::Detail::off);
    tools.costs.take();
    tools.profilers.set(game.runtime(), tools.costs, arguments.on);
    return Value();
}

Reply takeCosts(Game& game, const Arguments& /*arguments*/) {
    if (game.tools().costs.detail() == Costs::Detail::off) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE,
                           "nothing is measured; `profile true` begins that"};
    }
    const auto objectOf = [](const std::vector<Costs::Line>& lines) {
        Value::Object members;
        for (const Costs::Line& line : lines) {
            members.push_back({line.name, line.seconds});
        }
        return members;
    };
    const Costs::Summary costs = game.tools().costs.take();
    return Value(Value::Object{{"frames", costs.frames},
                               {"seconds", costs.frameSeconds},
                               {"plugins", objectOf(costs.plugins)},
                               {"components", objectOf(costs.components)},
                               {"phases", objectOf(costs.phases)},
                               {"actors", objectOf(costs.actors)}});
}

/// Makes a command of `act(Display&, arguments)`.
template <auto act>
Reply onDisplay(Game& game, const Arguments& arguments) {
    if (game.tools().display == nullptr) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED,
                           "this run has no window; with --screenshot it draws one off screen"};
    }
    return act(*game.tools().display, arguments);
}

Reply takeScreenshot(Display& display, const Arguments& arguments) {
    return reply(display.screenshot(host::pathFromUtf8(arguments.words[0])));
}

Reply selectActor(Display& display, const Arguments& arguments) {
    display.select(arguments.actor);
    return Value();
}

Reply showPanel(Display& display, const Arguments& arguments) {
    return reply(display.show(arguments.words[0]));
}

Reply describeWindow(Display& display, const Arguments& /*arguments*/) {
    return display.describe();
}

constexpr auto toolTable = std::to_array<Command>({
    {"actors [TEXT]", listActors},
    {"savescene", saveScene},
    {"schema FILE", writeSchema},
    {"hold true|false", hold},
    {"build", requestBuild},
    {"builds", describeBuilds},
    {"profile true|false [actors]", setProfile},
    {"costs", takeCosts},
    {"screenshot FILE", onDisplay<takeScreenshot>},
    {"select [ACTOR]", onDisplay<selectActor>},
    {"show PANEL", onDisplay<showPanel>},
    {"window", onDisplay<describeWindow>},
});

}  // namespace

std::span<const Command> toolCommands() {
    return toolTable;
}

}  // namespace graft::sandbox
