#include "console/plugin_commands.hpp"

#include "console/references.hpp"

#include <array>

namespace graft::tools {
namespace {

using host::Force;
using host::Value;

Reply plugins(Game& game, const Invocation& /*arguments*/) {
    Value::List list;
    for (const host::PluginStatus& plugin : game.runtime().plugins()) {
        list.emplace_back(Value::Object{{"name", plugin.name},
                                        {"version", plugin.version},
                                        {"generation", plugin.generation},
                                        {"state", nameOf(plugin.state)}});
    }
    return Value(list);
}

Reply load(Game& game, const Invocation& arguments) {
    return reply(game.runtime().load(arguments.words[0], forceOf(arguments, 1)));
}

Reply unload(Game& game, const Invocation& arguments) {
    using Cascade = host::Runtime::Cascade;
    return reply(game.runtime().unload(arguments.words[0],
                                       arguments.words.size() > 1 ? Cascade::yes : Cascade::no));
}

Reply reload(Game& game, const Invocation& arguments) {
    std::vector<std::string> names = arguments.words;
    const Force force = std::erase(names, "--force") > 0 ? Force::yes : Force::no;
    return reply(game.reload(names, force));
}

Reply resume(Game& game, const Invocation& arguments) {
    return reply(game.runtime().resume(arguments.words[0]));
}

Reply lastReport(Game& game, const Invocation& arguments) {
    const host::Report& report = game.runtime().lastReport();
    Value value = toValue(report);
    if (!arguments.words.empty()) {
        const std::vector<std::string> lines = describe(report);
        value.set("lines", Value::List(lines.begin(), lines.end()));
    }
    return value;
}

Reply faults(Game& game, const Invocation& /*arguments*/) {
    Value::List list;
    for (const host::PluginStatus& plugin : game.runtime().plugins()) {
        if (plugin.fault) {
            list.push_back(formatActorIn(game, toValue(*plugin.fault)));
        }
    }
    return Value(list);
}

constexpr auto pluginTable = std::to_array<BuiltInCommand>({
    {"plugins", plugins, asQuery},
    {"load PLUGIN [--force]", load},
    {"unload PLUGIN [cascade]", unload},
    {"reload [PLUGIN...] [--force]", reload},
    {"resume PLUGIN", resume},
    {"report [lines]", lastReport, asQuery},
    {"faults", faults, asQuery},
});

}  // namespace

std::span<const BuiltInCommand> pluginCommands() {
    return pluginTable;
}

}  // namespace graft::tools
