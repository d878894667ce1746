#include "noting.hpp"

#include "scene/saving.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Whether saving can begin a clone's entry as that of this actor.
bool canLendItsEntry(Game& game, GraftActor actor) {
    const std::vector<host::Survey::SceneInfo> scenes = scenesWithFiles(game.world());
    return game.edits().made.contains(actor) ||
           (!scenes.empty() && std::ranges::count(scenes.front().actors, actor) != 0);
}

/// The fields of a clone's component that are not as the original's.
Edits::Fields differences(const host::Value& copy, const host::Value& original) {
    Edits::Fields fields;
    for (const auto& [name, value] : *copy.as<host::Value::Object>()) {
        if (const host::Value* other = original.find(name); other == nullptr || *other != value) {
            fields.insert(name);
        }
    }
    return fields;
}

}  // namespace

Reply destroyAndNote(Game& game, const Arguments& arguments) {
    if (game.isPlay()) {
        return reply(game.world().destroy(arguments.actor));
    }
    const auto isGone = [&](GraftActor actor) {
        return !Actor(game.world().view().context(), actor).alive();
    };
    std::vector<GraftActor> entries;
    for (const host::Survey::SceneInfo& scene : host::Survey(game.world()).scenes()) {
        std::ranges::remove_copy_if(scene.actors, std::back_inserter(entries), isGone);
    }
    const host::Status status = game.world().destroy(arguments.actor);
    Edits::Actors& destroyed = game.edits().destroyed;
    std::ranges::copy_if(entries, std::inserter(destroyed, destroyed.end()), isGone);
    return reply(status);
}

void noteSpawn(Game& game, const Arguments& /*arguments*/, const host::Value& reply) {
    game.edits().made.insert(reply.as<host::Value::Handle>()->actor);
}

void noteClone(Game& game, const Arguments& arguments, const host::Value& reply) {
    noteSpawn(game, arguments, reply);
    const GraftActor copy = reply.as<host::Value::Handle>()->actor;
    const host::World& world = game.world();
    const auto info = host::Survey(world).describe(copy);
    if (!info) {
        return;
    }
    Edits& edits = game.edits();
    Edits::OfActor& edited = edits.actors[copy];
    const GraftActor original = arguments.actor;
    const bool borrows = canLendItsEntry(game, original);
    if (borrows) {
        const auto origin = edits.origins.find(original);
        edits.origins[copy] = origin != edits.origins.end() ? origin->second : original;
        edited = edits.actors.contains(original) ? edits.actors.at(original) : edited;
    } else {
        for (const std::string& inherited : host::Survey(world).componentsOf(info->archetype)) {
            edited.components[inherited];
        }
    }
    edited.active = true;
    const auto present = world.components(copy);
    for (const std::string_view type : *present) {
        const host::Result<host::Value> own = world.get(copy, type);
        const host::Result<host::Value> other = world.get(original, type);
        Edits::Fields fields =
            borrows && own && other ? differences(*own, *other) : Edits::Fields{""};
        if (!fields.empty()) {
            edited.components[std::string(type)].merge(fields);
        }
    }
}

void noteActive(Game& game, const Arguments& arguments, const host::Value& /*reply*/) {
    game.edits().actors[arguments.actor].active = true;
}

void noteComponent(Game& game, const Arguments& arguments, const host::Value& /*reply*/) {
    game.edits().actors[arguments.actor].components[arguments.words[0]];
}

void noteField(Game& game, const Arguments& arguments, const host::Value& /*reply*/) {
    // A slot is no part of a scene.
    if (!arguments.words[0].starts_with('@')) {
        Edits::note(game.edits().actors[arguments.actor].components[arguments.words[0]],
                    arguments.words[1]);
    }
}

void noteResource(Game& game, const Arguments& arguments, const host::Value& /*reply*/) {
    // Nor is input, or a look that is only being tried out.
    if (arguments.json && arguments.words[0] != "core.Input" &&
        (arguments.words[0] != "core.Environment" || !arguments.words[1].starts_with("preview"))) {
        Edits::note(game.edits().resources[arguments.words[0]], arguments.words[1]);
    }
}

void noteLayer(Game& game, const Arguments& arguments, const host::Value& /*reply*/) {
    game.edits().layers.insert(arguments.words[0]);
}

}  // namespace graft::sandbox
