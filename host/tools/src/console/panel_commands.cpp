#include "console/panel_commands.hpp"

#include "console/references.hpp"

#include <graft/host/survey.hpp>
#include <graft/tools/members.hpp>
#include <graft/tools/schemas.hpp>

#include <algorithm>
#include <array>

namespace graft::tools {
namespace {

using host::Value;

Value::List summariseFaults(const Game& game) {
    Value::List faults;
    for (const host::PluginStatus& plugin : game.runtime().plugins()) {
        if (plugin.fault) {
            faults.push_back(formatActorIn(game, toValue(*plugin.fault)));
            faults.back().set("summary", summarise(*plugin.fault));
        }
    }
    return faults;
}

Reply readStatus(Game& game, const Invocation& /*arguments*/) {
    constexpr std::array details{"off", "on", "actors"};
    const Services& services = game.services();
    const host::HistoryStatus history = game.world().history();
    const Builder* builder = services.builder.get();
    return Value(
        Value::Object{{"frame", game.world().frame()},
                      {"time", game.world().time()},
                      {"held", game.isHeld()},
                      {"replaying", game.isReplaying()},
                      {"play", game.isPlay()},
                      {"canPlay", game.setup().play.has_value()},
                      {"hasFrames", game.hasFrames()},
                      {"unsaved", game.hasUnsavedEdits()},
                      {"oldest", history.oldest},
                      {"newest", history.checkpoints != 0 ? history.newest : history.oldest},
                      {"profile", details.at(static_cast<std::size_t>(services.costs.detail()))},
                      {"build", builder != nullptr ? nameOf(builder->progress().state) : Value()},
                      {"builds", builder != nullptr ? builder->progress().builds : 0},
                      {"faults", summariseFaults(game)},
                      {"log", services.log.next()},
                      {"reports", services.reports},
                      {"worlds", services.worlds}});
}

Reply readLog(Game& game, const Invocation& arguments) {
    const LogBuffer& log = game.services().log;
    Value::List entries;
    for (std::uint64_t number = std::max(arguments.count.value_or(0), log.oldest());
         number < log.next(); ++number) {
        entries.emplace_back(log.at(number));
    }
    Value value = Value::Object{{"next", log.next()}};
    value.set("entries", std::move(entries));
    return value;
}

Reply readFrameTimes(Game& game, const Invocation& /*arguments*/) {
    return Value(Value::List(game.frameSeconds().begin(), game.frameSeconds().end()));
}

Reply listTypes(Game& game, const Invocation& /*arguments*/) {
    const host::Survey survey(game.world());
    const host::Survey::Names names = survey.names();
    const auto listOf = [](const std::vector<std::string>& texts) {
        return Value::List(texts.begin(), texts.end());
    };
    std::vector<std::string> prefabs = names.archetypes;
    std::erase_if(prefabs, [&](const std::string& name) { return !survey.isPrefab(name); });
    return Value(Value::Object{{"archetypes", listOf(names.archetypes)},
                               {"prefabs", listOf(prefabs)},
                               {"components", listOf(names.components)},
                               {"resources", listOf(names.resources)},
                               {"swarms", listOf(names.swarms)}});
}

Reply describeType(Game& game, const Invocation& arguments) {
    const host::Result<host::Schema> schema =
        host::Survey(game.world()).schemaOf(arguments.words[0]);
    return schema ? Reply(valueOfSchema(*schema)) : schema.error();
}

Value headOf(GraftActor actor, const host::Survey::ActorInfo& info) {
    return Value::Object{{"handle", Value::Handle{actor}},
                         {"name", std::string(info.name)},
                         {"archetype", std::string(info.archetype)},
                         {"layer", std::string(info.layer)},
                         {"active", info.active},
                         {"live", info.live}};
}

Reply findByWord(Game& game, const Invocation& arguments) {
    const host::Survey::ActorInfo info = *host::Survey(game.world()).describe(arguments.actor);
    Value value = headOf(arguments.actor, info);
    const bool nameFindsIt = actorOrNone(game, std::string(info.name)) == arguments.actor;
    value.set("word",
              nameFindsIt ? std::string(info.name) : game.handles().format(arguments.actor));
    return value;
}

Reply describeOneActor(Game& game, const Invocation& arguments) {
    const host::World& world = game.world();
    const Actor actor(world.view().context(), arguments.actor);
    const auto types = world.components(arguments.actor);
    Value::List components;
    for (const std::string_view type : *types) {
        components.emplace_back(
            Value::Object{{"type", std::string(type)}, {"enabled", actor.fields().enabled(type)}});
    }
    Value::List parked;
    for (auto& [type, field, data] : host::Survey(world).parkedOn(arguments.actor)) {
        parked.emplace_back(Value::Object{{"type", type}, {"field", field}, {"value", data}});
    }
    Value value = *findByWord(game, arguments);
    value.set("components", std::move(components));
    value.set("parked", std::move(parked));
    return value;
}

/// An actor that has gone since the search is a row with no more than its handle.
Value valueOfRow(const host::Survey& survey, const ActorPages::Row& row) {
    const host::Result<host::Survey::ActorInfo> info = survey.describe(row.actor);
    Value value = info ? headOf(row.actor, *info) : Value::Object();
    value.set("handle", Value::Handle{row.actor});
    value.set("depth", row.depth);
    value.set("hasChildren", row.hasChildren);
    return value;
}

/// Says where an actor's row is, and which of its ancestors are folded.
void reveal(const host::Survey& survey, const ActorPages::Search& search,
            const ActorPages::Tree& tree, GraftActor actor, Value& page) {
    Value::List hiding;
    host::Result<host::Survey::ActorInfo> info = survey.describe(actor);
    // The bound is for a cycle.
    for (std::size_t step = 0; info && step < tree.found; ++step) {
        if (search.folded.contains(info->parent)) {
            hiding.emplace_back(Value::Handle{info->parent});
        }
        info = survey.describe(info->parent);
    }
    page.set("hiddenBy", std::move(hiding));
    const auto found = std::ranges::find(tree.rows, actor, &ActorPages::Row::actor);
    page.set("place", found != tree.rows.end() ? Value(found - tree.rows.begin()) : Value());
}

host::Status checkPageRequest(const Value& request) {
    constexpr auto keys =
        std::to_array<std::string_view>({"search", "layer", "folded", "first", "count", "reveal"});
    const auto* members = request.as<Value::Object>();
    const bool fits =
        members != nullptr && std::ranges::all_of(*members, [&](const Value::Member& member) {
            return std::ranges::count(keys, member.name) != 0;
        });
    return fits ? host::Status()
                : host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                              "expected an object with any of search, layer, folded, first, count "
                              "and reveal"};
}

Reply pageActors(Game& game, const Invocation& arguments) {
    constexpr std::uint64_t usualRows = 100;
    constexpr std::uint64_t mostRows = 1000;
    const Value request = arguments.json.value_or(Value::Object{});
    if (const host::Status status = checkPageRequest(request); !status) {
        return status.error();
    }
    ActorPages::Search search{textOf(request, "search"), {}, {}};
    if (const auto* layer = memberOrNull(request, "layer").as<std::string>()) {
        search.layer = *layer;
    }
    for (const Value& word : elementsOf(request, "folded")) {
        search.folded.insert(actorOrNone(game, word));
    }
    search.folded.erase(0);
    const ActorPages::Tree& tree =
        game.actorPages().treeOf(game.world(), search, game.services().changes,
                                 [&] { return searchActors(game, search.text, search.layer); });

    const host::Survey survey(game.world());
    const std::uint64_t first =
        std::min<std::uint64_t>(countOf(request, "first"), tree.rows.size());
    const std::uint64_t count =
        std::min({request.find("count") != nullptr ? countOf(request, "count") : usualRows,
                  mostRows, tree.rows.size() - first});
    Value::List rows;
    for (const ActorPages::Row& row : std::span(tree.rows).subspan(first, count)) {
        rows.push_back(valueOfRow(survey, row));
    }
    Value::List layers;
    for (const host::Survey::LayerInfo& layer : tree.layers) {
        layers.emplace_back(Value::Object{
            {"name", layer.name}, {"presented", layer.presented}, {"actors", layer.actors}});
    }
    Value page = Value::Object{{"found", tree.found}, {"rows", tree.rows.size()}, {"first", first}};
    page.set("actors", std::move(rows));
    page.set("layers", std::move(layers));
    if (const Value* word = request.find("reveal")) {
        reveal(survey, search, tree, actorOrNone(game, *word), page);
    }
    return page;
}

constexpr auto panelTable = std::to_array<BuiltInCommand>({
    {"status", readStatus, asQuery},
    {"log [N]", readLog, asQuery},
    {"frametimes", readFrameTimes, asQuery},
    {"types", listTypes, asQuery},
    {"type TYPE", describeType, asQuery},
    {"find ACTOR", findByWord, asQuery},
    {"describe ACTOR", describeOneActor, asQuery},
    {"page [JSON]", pageActors, asQuery},
});

}  // namespace

std::span<const BuiltInCommand> panelCommands() {
    return panelTable;
}

}  // namespace graft::tools
