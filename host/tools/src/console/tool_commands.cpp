#include "console/tool_commands.hpp"

#include "console/references.hpp"
#include "scene/json_schema.hpp"
#include "scene/saving.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/survey.hpp>

#include <array>

namespace graft::tools {
namespace {

using host::Value;

Reply listActors(Game& game, const Invocation& arguments) {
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

Reply saveScene(Game& game, const Invocation& /*arguments*/) {
    if (game.isPlay()) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE, "a scene is saved from Edit; `stop` ends Play"};
    }
    const host::Result<std::vector<std::string>> files =
        game.undoStack().across([&] { return saveScenes(game.world(), game.edits()); });
    return files ? Reply(Value::List(files->begin(), files->end())) : files.error();
}

Reply writeSchema(Game& game, const Invocation& arguments) {
    return reply(writeSceneSchema(game.world(), host::pathFromUtf8(arguments.words[0])));
}

Reply hold(Game& game, const Invocation& arguments) {
    game.hold(arguments.on);
    return Value();
}

host::Error noBuilder() {
    return {GRAFT_ERROR_UNSUPPORTED,
            "there is no build command; give the sandbox one with --build or --config, and without "
            "--no-watch, or call Tools::buildOnSave"};
}

Reply requestBuild(Game& game, const Invocation& /*arguments*/) {
    if (game.services().builder == nullptr) {
        return noBuilder();
    }
    game.services().builder->request();
    return Value();
}

Reply describeBuilds(Game& game, const Invocation& arguments) {
    Builder* const builder = game.services().builder.get();
    if (builder == nullptr) {
        return noBuilder();
    }
    builder->follow({});
    const Builder::Progress& progress = builder->progress();
    Value::List errors;
    for (const Diagnostic& error : progress.errors) {
        errors.emplace_back(
            Value::Object{{"file", error.file}, {"line", error.line}, {"message", error.message}});
    }
    Value value =
        Value::Object{{"state", nameOf(progress.state)},
                      {"builds", progress.builds},
                      {"errors", errors},
                      {"buildSeconds", progress.buildSeconds},
                      {"graftSeconds", progress.graftSeconds ? *progress.graftSeconds : Value()}};
    if (!arguments.words.empty()) {
        value.set("command", builder->command());
        value.set("output", progress.output);
    }
    return value;
}

Reply setProfile(Game& game, const Invocation& arguments) {
    const Costs::Detail on = arguments.words.empty() ? Costs::Detail::on : Costs::Detail::actors;
    game.services().measure(arguments.on ? on : Costs::Detail::off);
    return Value();
}

Reply takeCosts(Game& game, const Invocation& /*arguments*/) {
    if (game.services().costs.detail() == Costs::Detail::off) {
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
    const Costs::Summary costs = game.services().costs.take();
    return Value(Value::Object{{"frames", costs.frames},
                               {"seconds", costs.frameSeconds},
                               {"plugins", objectOf(costs.plugins)},
                               {"components", objectOf(costs.components)},
                               {"phases", objectOf(costs.phases)},
                               {"actors", objectOf(costs.actors)}});
}

constexpr auto toolTable = std::to_array<BuiltInCommand>({
    {"actors [TEXT]", listActors, asQuery},
    {"savescene", saveScene},
    {"schema FILE", writeSchema},
    {"hold true|false", hold},
    {"build", requestBuild},
    {"builds [output]", describeBuilds, asQuery},
    {"profile true|false [actors]", setProfile},
    {"costs", takeCosts},
});

}  // namespace

std::span<const BuiltInCommand> toolCommands() {
    return toolTable;
}

}  // namespace graft::tools
