#include "console/edit_tracking.hpp"

#include "console/made_actors.hpp"
#include "console/references.hpp"
#include "scene/json_parts.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace graft::tools {
namespace {

using host::Value;
using Kind = Edit::Kind;

/// A slot is no part of a scene. Nor is input, a sound, or a look that is only being tried out.
bool isBeyondScenes(const Edit& edit) {
    const bool isPassing = edit.type == "core.Input" || edit.type == "core.Buttons" ||
                           edit.type == "core.PeerInputs" || edit.type == "core.PeerButtons" ||
                           edit.type == "core.Sounds";
    return edit.isOfSlot() ||
           (edit.kind == Kind::resource &&
            (isPassing || (edit.type == "core.Environment" && edit.path.starts_with("preview"))));
}

/// Slot names are numbered across a World, so in another World a slot is found by its position.
std::optional<std::size_t> placeOfSlot(const host::World& world, const Invocation& arguments) {
    const auto slots = world.slots(arguments.actor);
    for (std::size_t i = 0; slots && !arguments.words.empty() && i < slots->size(); ++i) {
        if ((*slots)[i].name == arguments.words[0]) {
            return i;
        }
    }
    return std::nullopt;
}

auto repeaterOf(const host::World& world, const BuiltInCommand& command,
                const Invocation& arguments) {
    return [run = command.run, arguments, slot = placeOfSlot(world, arguments)](
               Game& game, GraftActor actor, const Value& json) -> Reply {
        Invocation again = arguments;
        again.actor = actor;
        again.json = again.json ? std::optional(json) : std::nullopt;
        if (slot) {
            const auto slots = game.world().slots(actor);
            if (!slots || *slot >= slots->size()) {
                return host::Error{GRAFT_ERROR_UNKNOWN_SLOT, "the actor has no such slot"};
            }
            again.words[0] = (*slots)[*slot].name;
        }
        return run(game, again);
    };
}

/// Before the command runs, since its hooks may end the actors that it names.
Edit describeEdit(const Game& game, const BuiltInCommand& command, const Invocation& arguments) {
    const host::Survey survey(game.world());
    Edit edit;
    edit.kind = *command.edit;
    edit.frame = game.world().frame();
    edit.label = command.usage.substr(0, command.usage.find(' '));
    edit.actor = arguments.actor;
    if (const auto info = survey.describe(edit.actor)) {
        edit.name = info->name;
        edit.archetype = info->archetype;
        edit.label += " " + (edit.name.empty() ? host::formatHandle(edit.actor) : edit.name);
    }
    for (const std::string& word : arguments.words) {
        edit.label += " " + word;
    }
    if (edit.kind != Kind::make && !arguments.words.empty()) {
        edit.type = arguments.words.front();
        edit.path = arguments.json && arguments.words.size() > 1 ? arguments.words[1] : "";
    }
    edit.value = authoredJson(game.world(), arguments);
    edit.on = arguments.on;
    if (edit.kind == Kind::rename || edit.kind == Kind::move) {
        edit.value = std::exchange(edit.type, {});
    }
    if (edit.kind == Kind::add || edit.kind == Kind::remove) {
        const std::optional<host::SceneChild> child = survey.asPrefabChild(edit.actor);
        const std::string& kind = child ? child->prefab : edit.archetype;
        edit.on = std::ranges::count(survey.componentsOf(kind), edit.type) != 0;
    }
    edit.kind = edit.kind != Kind::layer && isBeyondScenes(edit) ? Kind::other : edit.kind;
    edit.repeat = repeaterOf(game.world(), command, arguments);
    return edit;
}

/// The children and others that go with the actor lose their entries too.
Reply destroyAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments,
                      Edit edit) {
    const auto isGone = [&](GraftActor actor) {
        return !Actor(game.world().view().context(), actor).alive();
    };
    std::vector<GraftActor> entries = game.edits().made();
    for (const host::Survey::SceneInfo& scene : host::Survey(game.world()).scenes()) {
        if (scene.text) {
            entries.insert(entries.end(), scene.actors.begin(), scene.actors.end());
            std::set<GraftActor> known(scene.actors.begin(), scene.actors.end());
            for (const host::SceneChild& child : scene.children) {
                if (known.contains(child.parent) && known.insert(child.actor).second) {
                    entries.push_back(child.actor);
                }
            }
        }
    }
    std::erase(entries, edit.actor);
    // An entry goes after its children.
    std::map<GraftActor, std::size_t> places;
    for (const GraftActor actor : descendantsOf(game.world(), edit.actor)) {
        places.emplace(actor, places.size() + 1);
    }
    std::stable_sort(entries.begin(), entries.end(), [&](GraftActor one, GraftActor other) {
        return places.contains(one) && (!places.contains(other) || places[one] > places[other]);
    });
    std::erase_if(entries, isGone);
    entries.push_back(edit.actor);
    Reply reply = command.run(game, arguments);
    for (const GraftActor actor : entries) {
        if (isGone(actor)) {
            edit.actor = actor;
            game.edits().add(edit);
        }
    }
    return reply;
}

Reply moveAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments,
                   Edit edit) {
    const host::Survey survey(game.world());
    std::vector<GraftActor> followers = descendantsOf(game.world(), edit.actor);
    std::erase_if(followers, [&](GraftActor actor) {
        return survey.describe(actor)->layer != survey.describe(edit.actor)->layer;
    });
    Reply reply = command.run(game, arguments);
    if (!reply) {
        return reply;
    }
    game.edits().add(edit);
    edit.on = edit.inherited = edit.reported = true;
    for (const GraftActor actor : followers) {
        edit.actor = actor;
        game.edits().add(edit);
    }
    return reply;
}

/// `purge` changes no file, so a scene brings the purged values back when its plugin returns.
void warnOfPurged(const host::World& world, const Value& purged) {
    for (const host::Survey::SceneInfo& scene : host::Survey(world).scenes()) {
        const std::string text = scene.text ? host::toJson(*host::parseJson(*scene.text)) : "";
        for (const Value& each : *purged.as<Value::List>()) {
            const std::string type = textOf(each, "type");
            const std::string field = textOf(each, "field");
            const auto hasKey = [&](const std::string& key) {
                return text.find(host::toJson(key) + ":") != std::string::npos;
            };
            if (hasKey(type) && (field.empty() || hasKey(field.substr(field.rfind('.') + 1)))) {
                std::string warning = scene.source + " still has ";
                warning.append(type).append(field.empty() ? "" : ".").append(field);
                world.view().log(
                    warning + ", which Play and a restart get once a plugin declares it",
                    LogLevel::warning);
            }
        }
    }
}

Reply runEdit(Game& game, const BuiltInCommand& command, const Invocation& arguments, Edit edit) {
    if (edit.kind == Kind::make) {
        return edit.actor != 0 ? cloneAndTrack(game, arguments, edit)
                               : spawnAndTrack(game, command, arguments, std::move(edit));
    }
    if (edit.kind == Kind::move) {
        return moveAndTrack(game, command, arguments, std::move(edit));
    }
    if (edit.kind == Kind::destroy) {
        return destroyAndTrack(game, command, arguments, std::move(edit));
    }
    Reply reply = command.run(game, arguments);
    if (reply && edit.kind == Kind::purge) {
        warnOfPurged(game.world(), *reply);
    }
    if (reply) {
        edit.actor = edit.kind == Kind::acquire ? reply->as<Value::Handle>()->actor : edit.actor;
        game.edits().add(std::move(edit));
    }
    return reply;
}

}  // namespace

Reply runAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments) {
    if (!command.edit || command.useWith(arguments) == asQuery) {
        return command.run(game, arguments);
    }
    game.edits().followScenes(game.world());
    Edit edit = describeEdit(game, command, arguments);
    // A game that is running would pay for a copy of its World, and lose it with the next frame.
    const bool isStep = (game.isHeld() || edit.frame == 0) &&
                        !(arguments.continuesStep && game.undoStack().canUndo());
    std::optional<UndoStack::Step> step =
        isStep ? game.undoStack().capture(edit.label) : std::nullopt;
    Reply reply = runEdit(game, command, arguments, std::move(edit));
    if (reply && step) {
        game.undoStack().add(std::move(*step));
    }
    return reply;
}

}  // namespace graft::tools
