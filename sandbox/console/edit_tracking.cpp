#include "console/edit_tracking.hpp"

#include "console/references.hpp"
#include "scene/json_parts.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::sandbox {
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
std::optional<std::size_t> placeOfSlot(const host::World& world, const Arguments& arguments) {
    const auto slots = world.slots(arguments.actor);
    for (std::size_t i = 0; slots && !arguments.words.empty() && i < slots->size(); ++i) {
        if ((*slots)[i].name == arguments.words[0]) {
            return i;
        }
    }
    return std::nullopt;
}

auto repeaterOf(const host::World& world, const Command& command, const Arguments& arguments) {
    return [run = command.run, arguments, slot = placeOfSlot(world, arguments)](
               Game& game, GraftActor actor, const Value& json) -> Reply {
        Arguments again = arguments;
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
Edit describeEdit(const Game& game, const Command& command, const Arguments& arguments) {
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
    if (edit.kind == Kind::add || edit.kind == Kind::remove) {
        edit.on = std::ranges::count(survey.componentsOf(edit.archetype), edit.type) != 0;
    }
    edit.kind = edit.kind != Kind::layer && isBeyondScenes(edit) ? Kind::other : edit.kind;
    edit.repeat = repeaterOf(game.world(), command, arguments);
    return edit;
}

/// An entry still names the parked components that were purged from its actor.
void leaveOutPurged(const host::Survey& survey, GraftActor actor, Value& entry) {
    Value* components = entry.find("components");
    auto* members = components != nullptr ? components->as<Value::Object>() : nullptr;
    const std::vector<host::Survey::ParkedData> parked = survey.parkedOn(actor);
    const auto isPurged = [&](const std::string& name) {
        const std::string_view type = survey.presentName(name);
        return !survey.schemaOf(type) &&
               std::ranges::count(parked, type, &host::Survey::ParkedData::type) == 0;
    };
    // What is left of a component that is gone may be fields that have moved.
    if (members == nullptr || !survey.movedFieldsIn(*components).empty()) {
        return;
    }
    std::erase_if(*members, [&](const Value::Member& member) { return isPurged(member.name); });
    if (Value* disabled = entry.find("disabled"); disabled != nullptr && !disabled->isNull()) {
        std::erase_if(*disabled->as<Value::List>(),
                      [&](const Value& name) { return isPurged(*name.as<std::string>()); });
    }
}

/// `componentsFor` omits whatever `awake` or `start` may have derived, which can be too much.
void warnOfValuesLeftOut(const host::World& world, const Edit& clone) {
    const auto types = world.components(clone.actor);
    for (std::size_t i = 0; types && i < types->size(); ++i) {
        const std::string_view type = (*types)[i];
        const host::Result<Value> authored =
            host::Survey(world).authoredValue({}, clone.value, type, {}, Value::Object{});
        const host::Result<Value> live = world.get(clone.actor, type, {});
        const Value& json = memberOrNull(memberOrNull(clone.value, "components"), type);
        if (authored && live && *authored != *live && (json.isNull() || json == Value::Object{})) {
            world.view().log("`" + clone.label + "`: Play and `savescene` begin the clone's " +
                                 std::string(type) +
                                 " anew, with only your edits, since its hooks may have derived "
                                 "the original's values",
                             LogLevel::warning);
        }
    }
}

/// Starts a clone's entry as a copy of the original's entry, which has no values from hooks.
void copyEntry(const host::World& world, const std::vector<Edit>& earlier, Edit& clone) {
    const host::Survey survey(world);
    for (const Edit& edit : earlier) {
        if (edit.kind == Kind::make) {
            clone.value = edit.value;
            clone.scene = edit.scene;
            leaveOutPurged(survey, clone.actor, clone.value);
            return;
        }
    }
    for (const host::Survey::SceneInfo& scene : survey.scenes()) {
        const auto place = std::ranges::find(scene.actors, clone.actor);
        if (scene.text && place != scene.actors.end()) {
            clone.value = host::parseJson(*scene.text)
                              ->find("actors")
                              ->as<Value::List>()
                              ->at(static_cast<std::size_t>(place - scene.actors.begin()));
            clone.value.erase("id");
            clone.value.erase("active");
            clone.scene = scene.source;
            leaveOutPurged(survey, clone.actor, clone.value);
            return;
        }
    }
    clone.value = Value::Object{};
    for (const auto& [key, text] : {std::pair("archetype", std::string_view(clone.archetype)),
                                    {"layer", survey.describe(clone.actor)->layer}}) {
        text.empty() ? void() : clone.value.set(key, std::string(text));
    }
    if (Value components = survey.componentsFor(clone.actor); components != Value::Object{}) {
        clone.value.set("components", std::move(components));
    }
    warnOfValuesLeftOut(world, clone);
}

Reply makeAndTrack(Game& game, const Command& command, const Arguments& arguments, Edit edit) {
    const GraftActor original = edit.actor;
    const std::vector<Edit> earlier =
        original != 0 ? game.edits().at(edit.frame, original) : std::vector<Edit>();
    const std::size_t placeOfName = original != 0 ? 0 : 1;
    if (original != 0) {
        copyEntry(game.world(), earlier, edit);
    } else {
        edit.archetype = arguments.words.front();
        edit.value = Value::Object{{"name", ""}, {"archetype", edit.archetype}};
        edit.archetype.empty() ? edit.value.erase("archetype") : void();
    }
    Reply reply = command.run(game, arguments);
    if (!reply) {
        return reply;
    }
    edit.actor = reply->as<Value::Handle>()->actor;
    edit.name = placeOfName < arguments.words.size() ? arguments.words[placeOfName] : "";
    edit.name.empty() ? edit.value.erase("name") : edit.value.set("name", edit.name);
    game.edits().add(edit);
    for (Edit inherited : earlier) {
        if (inherited.isOfSlot() || (inherited.isForScene() && !inherited.type.empty())) {
            inherited.inherited = true;
            inherited.actor = edit.actor;
            inherited.name = edit.name;
            inherited.frame = edit.frame;
            inherited.reported = false;
            game.edits().add(std::move(inherited));
        }
    }
    return reply;
}

/// The children and others that go with the actor lose their entries too.
Reply destroyAndTrack(Game& game, const Command& command, const Arguments& arguments, Edit edit) {
    const auto isGone = [&](GraftActor actor) {
        return !Actor(game.world().view().context(), actor).alive();
    };
    std::vector<GraftActor> entries = game.edits().made();
    for (const host::Survey::SceneInfo& scene : host::Survey(game.world()).scenes()) {
        if (scene.text) {
            entries.insert(entries.end(), scene.actors.begin(), scene.actors.end());
        }
    }
    std::erase(entries, edit.actor);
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

}  // namespace

Reply runAndTrack(Game& game, const Command& command, const Arguments& arguments) {
    if (!command.edit || (command.edit == Kind::resource && !arguments.json)) {
        return command.run(game, arguments);
    }
    game.edits().followScenes(game.world());
    Edit edit = describeEdit(game, command, arguments);
    if (edit.kind == Kind::make) {
        return makeAndTrack(game, command, arguments, std::move(edit));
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

}  // namespace graft::sandbox
