#include "console/commands.hpp"

#include "console/layout_commands.hpp"
#include "console/panel_commands.hpp"
#include "console/past_commands.hpp"
#include "console/plugin_commands.hpp"
#include "console/time_commands.hpp"
#include "console/tool_commands.hpp"
#include "console/view_commands.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>
#include <array>
#include <iomanip>
#include <limits>
#include <sstream>

namespace graft::tools {
namespace {

using host::Value;
using tools::reply;

Reply reply(const Game& game, graft::Actor made) {
    const graft::Result outcome = game.world().view().lastFailure();
    return made.handle() != 0 ? Reply(Value::Handle{made.handle()}) : reply(outcome);
}

Reply reply(const host::Result<std::vector<host::Parked>>& parked) {
    if (!parked) {
        return parked.error();
    }
    Value::List list;
    for (const host::Parked& each : *parked) {
        list.emplace_back(Value::Object{{"type", each.type},
                                        {"field", each.field.empty() ? Value() : each.field},
                                        {"values", each.values}});
    }
    return Value(list);
}

/// A larger count is beyond every limit, and the host says so.
std::uint32_t narrowCount(const Invocation& arguments) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(*arguments.count, std::numeric_limits<std::uint32_t>::max()));
}

graft::Actor actorOf(const Game& game, const Invocation& arguments) {
    return {game.world().view().context(), arguments.actor};
}

std::string_view optionalWord(const Invocation& arguments, std::size_t index) {
    return index < arguments.words.size() ? arguments.words[index] : std::string_view();
}

Reply spawn(Game& game, const Invocation& arguments) {
    const host::Result<GraftActor> actor =
        game.world().spawn({arguments.words[0], optionalWord(arguments, 1)});
    return actor ? Reply(Value::Handle{*actor}) : actor.error();
}

Reply destroy(Game& game, const Invocation& arguments) {
    return reply(game.world().destroy(arguments.actor));
}

Reply active(Game& game, const Invocation& arguments) {
    return reply(game.world().setActive(arguments.actor, arguments.on));
}

Reply get(Game& game, const Invocation& arguments) {
    return game.world().get(arguments.actor, arguments.words[0], optionalWord(arguments, 1));
}

Reply set(Game& game, const Invocation& arguments) {
    return reply(
        game.world().set(arguments.actor, arguments.words[0], arguments.words[1], *arguments.json));
}

Reply add(Game& game, const Invocation& arguments) {
    return reply(game.world().add(arguments.actor, arguments.words[0]));
}

Reply remove(Game& game, const Invocation& arguments) {
    return reply(game.world().remove(arguments.actor, arguments.words[0]));
}

Reply enable(Game& game, const Invocation& arguments) {
    return reply(game.world().setEnabled(arguments.actor, arguments.words[0], arguments.on));
}

Reply send(Game& game, const Invocation& arguments) {
    return reply(game.world().send(arguments.actor, arguments.words[0],
                                   arguments.json.value_or(Value::Object{})));
}

Reply emit(Game& game, const Invocation& arguments) {
    return reply(game.world().emit(arguments.words[0], arguments.json.value_or(Value::Object{})));
}

Reply pool(Game& game, const Invocation& arguments) {
    return reply(
        game.world()
            .view()
            .pool(arguments.words[0])
            .create({.size = narrowCount(arguments), .grows = arguments.words.size() > 1}));
}

Reply acquire(Game& game, const Invocation& arguments) {
    return reply(game, game.world().view().acquire(arguments.words[0],
                                                   {.name = optionalWord(arguments, 1)}));
}

Reply cloneActor(Game& game, const Invocation& arguments) {
    return reply(game, game.world().view().clone(actorOf(game, arguments),
                                                 {.name = optionalWord(arguments, 0)}));
}

Reply components(Game& game, const Invocation& arguments) {
    const host::Result<std::vector<std::string_view>> names =
        game.world().components(arguments.actor);
    if (!names) {
        return names.error();
    }
    Value::List list;
    for (const std::string_view name : *names) {
        list.emplace_back(std::string(name));
    }
    return Value(list);
}

Reply slots(Game& game, const Invocation& arguments) {
    const host::Result<std::vector<host::SlotInfo>> found = game.world().slots(arguments.actor);
    if (!found) {
        return found.error();
    }
    Value::List list;
    for (const host::SlotInfo& slot : *found) {
        list.emplace_back(Value::Object{{"name", slot.name},
                                        {"type", slot.type},
                                        {"owner", slot.owner.empty() ? Value() : slot.owner}});
    }
    return Value(list);
}

/// The console is trusted, so scripts are allowed the limits that it has just written.
void allowScripts(Game& game, std::string_view field, const Value& written) {
    GraftWorld* const world = game.world().view().context();
    const GraftBudgetApi& budget = budgetOf(game.world());
    GraftScriptLimits limits{};
    limits.structSize = sizeof(limits);
    budget.scriptLimits(world, &limits);
    const auto allow = [&](std::string_view name, std::uint32_t least, std::uint32_t& limit) {
        const Reply stored = game.world().getResource("lua.Limits", name);
        if (const auto* number = stored ? stored->as<std::int64_t>() : nullptr;
            number != nullptr && (field == name || written.find(name) != nullptr)) {
            limit = std::max(least, static_cast<std::uint32_t>(*number));
        }
    };
    allow("instructions", game.scriptLimits().instructions, limits.instructions);
    allow("mebibytes", game.scriptLimits().mebibytes, limits.mebibytes);
    budget.setScriptLimits(world, &limits);
}

Reply resource(Game& game, const Invocation& arguments) {
    if (arguments.json) {
        const host::Status status =
            game.world().setResource(arguments.words[0], arguments.words[1], *arguments.json);
        if (status && arguments.words[0] == "lua.Limits") {
            allowScripts(game, arguments.words[1], *arguments.json);
        }
        return reply(status);
    }
    return game.world().getResource(arguments.words[0], optionalWord(arguments, 1));
}

Reply detail(Game& game, const Invocation& arguments) {
    return reply(actorOf(game, arguments).setLevelOfDetail(narrowCount(arguments)));
}

Reply pauseWorld(Game& game, const Invocation& arguments) {
    return reply(game.world().view().clock().setPaused(arguments.on));
}

Reply timeScale(Game& game, const Invocation& arguments) {
    return reply(game.world().view().clock().setTimeScale(arguments.number));
}

Reply readClock(Game& game, const Invocation& /*arguments*/) {
    const graft::Clock clock = game.world().view().clock();
    return Value(Value::Object{{"frame", clock.frame()},
                               {"time", clock.time()},
                               {"paused", clock.paused()},
                               {"timeScale", clock.timeScale()},
                               {"fixedStep", clock.fixedStep()},
                               {"droppedTime", clock.droppedTime()},
                               {"postponedMessages", clock.postponedMessages()}});
}

Reply present(Game& game, const Invocation& arguments) {
    return reply(game.present(arguments.words[0], arguments.on));
}

Reply joinPeer(Game& game, const Invocation& arguments) {
    return reply(game.world().addPeer(*arguments.count));
}

Reply leavePeer(Game& game, const Invocation& arguments) {
    return reply(game.world().removePeer(*arguments.count));
}

Reply listPeers(Game& game, const Invocation& /*arguments*/) {
    const PeerList peers = game.world().view().peers();
    return Value(Value::List(peers.begin(), peers.end()));
}

Reply loadScene(Game& game, const Invocation& arguments) {
    return reply(
        game.world().loadScene(host::pathFromUtf8(arguments.words[0]), game.setup().scenes));
}

Reply reloadScene(Game& game, const Invocation& arguments) {
    return reply(game.reloadScene(arguments.words[0]));
}

Reply unloadScene(Game& game, const Invocation& arguments) {
    return reply(game.unloadScene(arguments.words[0]));
}

Reply count(Game& game, const Invocation& arguments) {
    const host::Result<std::size_t> actors =
        arguments.words.empty() ? game.world().count() : game.world().count(arguments.words[0]);
    return actors ? Reply(*actors) : actors.error();
}

/// As a string, since many JSON readers round large integers.
Reply hash(Game& game, const Invocation& /*arguments*/) {
    std::ostringstream digits;
    digits << std::hex << std::setfill('0') << std::setw(16) << game.world().hash();
    return Value(digits.str());
}

Reply parked(Game& game, const Invocation& /*arguments*/) {
    return reply(game.world().parked());
}

Reply purge(Game& game, const Invocation& arguments) {
    return reply(game.world().purge(optionalWord(arguments, 0), optionalWord(arguments, 1)));
}

constexpr auto table = std::to_array<BuiltInCommand>({
    {"spawn ARCHETYPE [NAME]", spawn, Edit::Kind::make},
    {"destroy ACTOR", destroy, Edit::Kind::destroy},
    {"active ACTOR true|false", active, Edit::Kind::active},
    {"get ACTOR COMPONENT [FIELD]", get, asQuery},
    {"set ACTOR COMPONENT FIELD JSON", set, Edit::Kind::field},
    {"add ACTOR COMPONENT", add, Edit::Kind::add},
    {"remove ACTOR COMPONENT", remove, Edit::Kind::remove},
    {"enable ACTOR COMPONENT true|false", enable, Edit::Kind::enable},
    {"send ACTOR MESSAGE [JSON]", send, Edit::Kind::message},
    {"emit MESSAGE [JSON]", emit, Edit::Kind::message},
    {"pool ARCHETYPE SIZE [grow]", pool, Edit::Kind::other},
    {"acquire ARCHETYPE [NAME]", acquire, Edit::Kind::acquire},
    {"clone ACTOR [NAME]", cloneActor, Edit::Kind::make},
    {"components ACTOR", components, asQuery},
    {"slots ACTOR", slots, asQuery},
    {"resource TYPE [FIELD] [JSON]", resource, Edit::Kind::resource},
    {"detail ACTOR N", detail, Edit::Kind::other},
    {"pause true|false", pauseWorld, Edit::Kind::other},
    {"timescale NUMBER", timeScale, Edit::Kind::other},
    {"clock", readClock, asQuery},
    {"present LAYER true|false", present, Edit::Kind::layer},
    {"join PEER", joinPeer, Edit::Kind::peer},
    {"leave PEER", leavePeer, Edit::Kind::peer},
    {"peers", listPeers, asQuery},
    {"loadscene FILE", loadScene},
    {"reloadscene FILE", reloadScene},
    {"unloadscene FILE", unloadScene},
    {"count [ARCHETYPE]", count, asQuery},
    {"hash", hash, asQuery},
    {"parked", parked, asQuery},
    {"purge [TYPE] [FIELD]", purge, Edit::Kind::purge},
});

}  // namespace

Reply reply(const graft::Result& result) {
    return result ? Reply(Value()) : host::Error{result.status(), std::string(result.message())};
}

Reply reply(const host::Status& status) {
    return status ? Reply(Value()) : status.error();
}

Reply reply(const host::Report& report) {
    if (report) {
        return toValue(report);
    }
    host::Error error = report.refusals.front();
    for (const host::Error& other : std::span(report.refusals).subspan(1)) {
        error.message += "; " + other.message;
    }
    return error;
}

host::Force forceOf(const Arguments& arguments, std::size_t index) {
    return index < arguments.words.size() ? host::Force::yes : host::Force::no;
}

std::span<const BuiltInCommand> builtInCommands() {
    static const std::vector<BuiltInCommand> all = [] {
        std::vector<BuiltInCommand> joined(timeCommands().begin(), timeCommands().end());
        joined.insert(joined.end(), pastCommands().begin(), pastCommands().end());
        joined.insert(joined.end(), table.begin(), table.end());
        joined.insert(joined.end(), layoutCommands().begin(), layoutCommands().end());
        joined.insert(joined.end(), pluginCommands().begin(), pluginCommands().end());
        joined.insert(joined.end(), toolCommands().begin(), toolCommands().end());
        joined.insert(joined.end(), panelCommands().begin(), panelCommands().end());
        joined.insert(joined.end(), viewCommands().begin(), viewCommands().end());
        return joined;
    }();
    return all;
}

}  // namespace graft::tools
