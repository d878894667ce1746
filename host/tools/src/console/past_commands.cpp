#include "console/past_commands.hpp"

#include <algorithm>
#include <array>

namespace graft::tools {
namespace {

using host::Value;

host::PastField pastFieldOf(const Invocation& arguments) {
    return {arguments.pastActor, arguments.words[0], arguments.words[1]};
}

Value textOrNull(const std::string& text) {
    return text.empty() ? Value() : text;
}

Reply who(Game& game, const Invocation& arguments) {
    const host::Result<std::optional<host::PastChange>> found = game.world().who(
        pastFieldOf(arguments), arguments.words.size() > 2 ? host::Break::yes : host::Break::no);
    if (!found || !*found) {
        return found ? Reply(Value()) : found.error();
    }
    const host::PastChange& change = **found;
    Value value = Value::Object{
        {"frame", change.frame},
        {"plugin", textOrNull(change.plugin)},
        {"type", textOrNull(change.type)},
        {"hook", change.hook},
        {"actor", change.actor != 0 && change.actorName.empty() ? Value::Handle{change.actor}
                                                                : textOrNull(change.actorName)},
        {"before", change.before},
        {"after", change.after}};
    if (!change.input.empty()) {
        value.set("input", change.input);
    }
    return value;
}

Reply plot(Game& game, const Invocation& arguments) {
    host::Result<host::Plot> plotted = game.world().plot(pastFieldOf(arguments));
    if (!plotted) {
        return plotted.error();
    }
    return Value(Value::Object{{"first", plotted->first}, {"values", std::move(plotted->values)}});
}

Reply when(Game& game, const Invocation& arguments) {
    const std::string& word = arguments.words[2];
    const auto relation =
        static_cast<std::size_t>(std::ranges::find(relationWords, word) - relationWords.begin());
    if (relation == relationWords.size()) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                           "\"" + word + "\" is no OP; use one of == != < <= > >="};
    }
    const host::Result<std::optional<std::uint64_t>> frame = game.world().when(
        pastFieldOf(arguments), static_cast<host::Relation>(relation), *arguments.json);
    return frame ? Reply(*frame ? Value(**frame) : Value()) : frame.error();
}

Reply impact(Game& game, const Invocation& arguments) {
    game.applyChanges();
    const host::Result<std::vector<host::Impact>> found =
        game.world().impact(arguments.count.value_or(host::Replayed::all));
    if (!found) {
        return found.error();
    }
    Value::List fields;
    for (const host::Impact& each : *found) {
        fields.emplace_back(Value::Object{{"type", each.type},
                                          {"field", each.field},
                                          {"actors", each.actors},
                                          {"frame", each.frame}});
    }
    return Value(std::move(fields));
}

constexpr auto pastTable = std::to_array<BuiltInCommand>({
    {"who ACTOR COMPONENT FIELD [--break]", who, BuiltInCommand::Use::past},
    {"plot ACTOR COMPONENT FIELD", plot, BuiltInCommand::Use::past},
    {"when ACTOR COMPONENT FIELD OP JSON", when, BuiltInCommand::Use::past},
    {"impact [FRAMES]", impact},
});

}  // namespace

std::span<const BuiltInCommand> pastCommands() {
    return pastTable;
}

}  // namespace graft::tools
