#include "console/references.hpp"

#include "scene/fields.hpp"
#include "scene/json_parts.hpp"

#include <graft/host/survey.hpp>

namespace graft::tools {
namespace {

using host::Value;

/// A command that takes JSON has the type or the slot as its first word, and then perhaps a path.
void forEachFieldOf(const host::World& world, const Invocation& arguments, Value& json,
                    const FieldVisitor& visit) {
    std::string type = arguments.words.front();
    if (const auto slots = world.slots(arguments.actor)) {
        for (const host::SlotInfo& slot : *slots) {
            type = slot.name == arguments.words.front() ? slot.type : type;
        }
    }
    if (const host::Result<host::Schema> schema = host::Survey(world).schemaOf(type)) {
        forEachField(*schema, arguments.words.size() > 1 ? arguments.words[1] : "", json, visit);
    }
}

}  // namespace

host::Result<GraftActor> findActor(const Game& game, std::string_view word) {
    if (!Handles::isHandle(word)) {
        return game.world().find(word);
    }
    host::Result<GraftActor> actor = game.handles().read(word);
    if (actor && !game.world().find(host::formatHandle(*actor))) {
        return host::Error{GRAFT_ERROR_STALE_HANDLE,
                           "no living actor has the handle " + std::string(word)};
    }
    return actor;
}

GraftActor actorOrNone(const Game& game, const host::Value& word) {
    const host::Result<GraftActor> actor = textOf(word).empty() ? 0 : findActor(game, textOf(word));
    return actor ? *actor : 0;
}

std::vector<GraftActor> searchActors(const Game& game, std::string_view text,
                                     std::optional<std::string_view> layer) {
    const host::Survey survey(game.world());
    if (!game.isPlay() || !text.starts_with('#')) {
        return survey.search(text, layer);
    }
    std::vector<GraftActor> found = survey.search({}, layer);
    std::erase_if(found, [&](GraftActor actor) {
        return !game.handles().format(actor).starts_with(text) &&
               survey.describe(actor)->name.find(text) == std::string_view::npos;
    });
    return found;
}

host::Status readHandles(const Game& game, Invocation& arguments) {
    const auto isHandle = [](const Value& leaf) {
        return leaf.as<std::string>() != nullptr && Handles::isHandle(*leaf.as<std::string>());
    };
    bool hasAny = false;
    if (arguments.json && !arguments.words.empty()) {
        forEachLeaf(*arguments.json, [&](const Value& leaf) { hasAny = hasAny || isHandle(leaf); });
    }
    host::Status status;
    const auto read = [&](host::Schema::Kind kind, Value& leaf) {
        if (kind == host::Schema::Kind::actor && isHandle(leaf)) {
            const host::Result<GraftActor> actor = game.handles().read(*leaf.as<std::string>());
            actor ? void(leaf = host::formatHandle(*actor)) : void(status = actor.error());
        }
    };
    if (hasAny) {
        forEachFieldOf(game.world(), arguments, *arguments.json, read);
    }
    return status;
}

Value authoredJson(const host::World& world, const Invocation& arguments) {
    if (!arguments.json) {
        return {};
    }
    Value json = *arguments.json;
    forEachFieldOf(world, arguments, json, [&](host::Schema::Kind kind, Value& leaf) {
        const auto* whole = leaf.as<std::int64_t>();
        const auto* text = leaf.as<std::string>();
        if (kind == host::Schema::Kind::real && whole != nullptr) {
            leaf = static_cast<double>(*whole);
        } else if (kind == host::Schema::Kind::actor && text != nullptr) {
            const host::Result<GraftActor> actor = world.find(*text);
            leaf = actor ? Value::Handle{*actor} : leaf;
        }
    });
    return json;
}

Value formatActorIn(const Game& game, Value value) {
    if (const std::optional<GraftActor> actor = host::parseHandle(textOf(value, "actor"))) {
        value.set("actor", Value::Handle{*actor});
    }
    return game.handles().formatAll(std::move(value));
}

}  // namespace graft::tools
