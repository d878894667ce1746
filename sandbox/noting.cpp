#include "noting.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::sandbox {

Reply destroyAndNote(Game& game, const Arguments& arguments) {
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
    const host::Survey survey(game.world());
    if (const auto info = survey.describe(copy)) {
        Edits::Values& components = game.edits().actors[copy].components;
        for (const std::string& inherited : survey.componentsOf(info->archetype)) {
            components[inherited];
        }
        const auto present = game.world().components(copy);
        for (const std::string_view type : *present) {
            components[std::string(type)] = {""};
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
