#include "saving.hpp"

#include "fields.hpp"
#include "layout.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

using host::Value;

/// The member, which it adds if that is missing.
Value& memberOf(Value& object, std::string_view name, Value otherwise = Value::Object{}) {
    if (object.find(name) == nullptr || object.find(name)->isNull()) {
        object.set(name, std::move(otherwise));
    }
    return *object.find(name);
}

std::string textOf(const Value& object, std::string_view name) {
    const Value* member = object.find(name);
    return member != nullptr && member->as<std::string>() != nullptr ? *member->as<std::string>()
                                                                     : "";
}

void setListed(Value& entry, std::string_view key, const std::string& name, bool listed) {
    Value::List& names = *memberOf(entry, key, Value::List{}).as<Value::List>();
    std::erase(names, Value(name));
    if (listed) {
        names.emplace_back(name);
    }
    if (names.empty()) {
        entry.erase(key);
    }
}

template <class Visitor>
void forEachHandle(Value& value, const Visitor& visit) {
    if (auto* list = value.as<Value::List>()) {
        std::ranges::for_each(*list, [&](Value& each) { forEachHandle(each, visit); });
    } else if (auto* object = value.as<Value::Object>()) {
        std::ranges::for_each(*object,
                              [&](Value::Member& each) { forEachHandle(each.value, visit); });
    } else if (const auto* handle = value.as<Value::Handle>();
               handle != nullptr && handle->actor != 0) {
        visit(value, handle->actor);
    }
}

/// One scene's text, on its way to having the edits.
class ScenePatch {
public:
    ScenePatch(const host::World& world, const host::Survey::SceneInfo& scene, const Edits& edits)
        : world_(&world),
          scene_(&scene),
          edits_(&edits),
          root_(*host::parseJson(*scene.text)),
          original_(root_) {
        const Value* listed = root_.find("actors");
        for (std::size_t i = 0; i < scene.actors.size(); ++i) {
            if (!edits.destroyed.contains(scene.actors[i]) || isAlive(scene.actors[i])) {
                entries_.push_back(listed->as<Value::List>()->at(i));
                actors_.push_back(scene.actors[i]);
            }
        }
    }

    const std::vector<GraftActor>& actors() const { return actors_; }
    bool hasChanged() const { return root_ != original_; }
    std::string text() const { return layOut(root_); }

    /// What belongs to no scene yet.
    void addTheRest() {
        for (const GraftActor actor : edits_->made) {
            if (const auto info = host::Survey(*world_).describe(actor)) {
                addEntry(actor, *info);
            }
        }
        for (const auto& [type, fields] : edits_->resources) {
            if (const host::Result<Value> live = world_->getResource(type)) {
                write(memberOf(memberOf(root_, "resources"), type), type, *live, fields);
            }
        }
        for (const std::string& layer : edits_->layers) {
            memberOf(memberOf(root_, "layers"), layer)
                .set("presented", world_->view().presented(layer));
        }
    }

    host::Status finish() {
        for (std::size_t i = 0; i < actors_.size(); ++i) {
            const auto edited = edits_->actors.find(actors_[i]);
            if (edited != edits_->actors.end() && isAlive(actors_[i])) {
                editEntry(entries_[i], actors_[i], edited->second);
            }
            if (!edits_->destroyed.empty()) {
                dropLostReferences(entries_[i], actors_[i]);
            }
        }
        host::Status status;
        const auto spell = [&](Value& value, GraftActor target) {
            const host::Result<Value> reference = referenceTo(target);
            reference ? void(value = *reference) : void(status = reference.error());
        };
        forEachHandle(root_, spell);
        for (Value& entry : entries_) {
            if (Value* components = entry.find("components")) {
                Value spelled = *components;  // An entry that refers to itself may gain an id.
                forEachHandle(spelled, spell);
                entry.set("components", std::move(spelled));
            }
        }
        if (!entries_.empty() || root_.find("actors") != nullptr) {
            root_.set("actors", entries_);
        }
        return status;
    }

private:
    bool isAlive(GraftActor actor) const { return Actor(world_->view().context(), actor).alive(); }

    void write(Value& target, std::string_view type, const Value& live,
               const Edits::Fields& fields) const {
        const host::Result<host::Schema> schema = host::Survey(*world_).schemaOf(type);
        writeFields(target, live, schema ? *schema : host::Schema(), fields);
    }

    /// A clone's begins as that of the actor it was made of.
    Value newEntryFor(GraftActor actor) const {
        const auto origin = edits_->origins.find(actor);
        const auto place = origin != edits_->origins.end()
                               ? std::ranges::find(scene_->actors, origin->second)
                               : scene_->actors.end();
        if (place == scene_->actors.end()) {
            return Value::Object{};
        }
        Value entry = original_.find("actors")->as<Value::List>()->at(
            static_cast<std::size_t>(place - scene_->actors.begin()));
        entry.erase("id");
        return entry;
    }

    std::size_t countWith(std::string_view key, const std::string& text) const {
        return static_cast<std::size_t>(std::ranges::count(
            entries_, text, [&](const Value& entry) { return textOf(entry, key); }));
    }

    void addEntry(GraftActor actor, const host::Survey::ActorInfo& info) {
        // Others may refer to an entry by the name that it is about to share.
        const std::string name(info.name);
        if (!name.empty() && countWith("name", name) == 1 && countWith("id", name) == 0) {
            Value& namesake = *std::ranges::find(
                entries_, name, [](const Value& entry) { return textOf(entry, "name"); });
            memberOf(namesake, "id", name);
        }
        Value entry = newEntryFor(actor);
        for (const auto& [key, text] :
             {std::pair("name", info.name), {"archetype", info.archetype}, {"layer", info.layer}}) {
            text.empty() ? entry.erase(key) : entry.set(key, std::string(text));
        }
        entries_.push_back(entry);
        actors_.push_back(actor);
    }

    void editEntry(Value& entry, GraftActor actor, const Edits::OfActor& edited) const {
        const Actor living(world_->view().context(), actor);
        if (edited.active) {
            living.active() ? entry.erase("active") : entry.set("active", false);
        }
        const std::vector<std::string> inherited =
            host::Survey(*world_).componentsOf(textOf(entry, "archetype"));
        for (const auto& [type, fields] : edited.components) {
            const host::Result<Value> live = world_->get(actor, type);
            const bool comesAnyway = std::ranges::count(inherited, type) != 0;
            if (!live && live.error().code != GRAFT_ERROR_ABSENT) {
                continue;  // It is parked.
            }
            if (live && (!fields.empty() || !comesAnyway)) {
                write(memberOf(memberOf(entry, "components"), type), type, *live, fields);
            } else if (Value* components = entry.find("components");
                       !live && components != nullptr) {
                components->erase(type);
            }
            setListed(entry, "disabled", type, live && !living.fields().enabled(type));
            setListed(entry, "without", type, !live && comesAnyway);
        }
    }

    /// Writes the fields again that refer to an actor which has been destroyed.
    void dropLostReferences(Value& entry, GraftActor actor) const {
        Value* components = entry.find("components");
        auto* spelled = components != nullptr ? components->as<Value::Object>() : nullptr;
        for (std::size_t i = 0; spelled != nullptr && i < spelled->size(); ++i) {
            host::Result<Value> live = world_->get(actor, (*spelled)[i].name);
            if (!live) {
                continue;
            }
            Edits::Fields lost;
            for (Value::Member& field : *live->as<Value::Object>()) {
                forEachHandle(field.value, [&](const Value&, GraftActor target) {
                    if (edits_->destroyed.contains(target)) {
                        lost.insert(field.name);
                    }
                });
            }
            write((*spelled)[i].value, (*spelled)[i].name, *live, lost);
        }
    }

    host::Result<Value> referenceTo(GraftActor target) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(actors_, target) - actors_.begin());
        if (index == actors_.size()) {
            return isAlive(target) ? host::Result<Value>(host::Error{
                                         GRAFT_ERROR_UNKNOWN_ACTOR,
                                         "an edited field refers to " + host::formatHandle(target) +
                                             ", which is not in the same scene"})
                                   : Value();
        }
        Value& entry = entries_[index];
        if (const std::string name = textOf(entry, "name");
            textOf(entry, "id").empty() && !name.empty() && countWith("name", name) == 1 &&
            countWith("id", name) == 0) {
            return Value(name);
        }
        for (std::size_t number = index + 1; textOf(entry, "id").empty(); ++number) {
            const std::string id = "actor" + std::to_string(number);
            entry.set("id", countWith("id", id) + countWith("name", id) == 0 ? id : "");
        }
        return *entry.find("id");
    }

    const host::World* world_;
    const host::Survey::SceneInfo* scene_;
    const Edits* edits_;
    Value root_;
    Value original_;
    Value::List entries_;
    std::vector<GraftActor> actors_;
};

/// Forgets the edits but for those of parked types, and says what no file has got.
std::vector<std::string> settle(const host::World& world, Edits& edits,
                                const Edits::Actors& inScenes) {
    const host::Survey survey(world);
    std::vector<std::string> leftOut;
    const auto keepParked = [&](Edits::Values& values, const std::string& owner) {
        std::erase_if(values, [&](const auto& value) {
            return static_cast<bool>(survey.schemaOf(value.first));
        });
        for (const auto& [type, fields] : values) {
            leftOut.push_back(std::string(type).append(owner).append(", until its plugin is back"));
        }
    };
    Edits rest;
    rest.resources = std::move(edits.resources);
    keepParked(rest.resources, "");
    for (auto& [actor, edited] : edits.actors) {
        const host::Result<host::Survey::ActorInfo> info = survey.describe(actor);
        if (!info) {
            continue;
        }
        const std::string label(info->name.empty() ? host::formatHandle(actor) : info->name);
        if (!inScenes.contains(actor)) {
            leftOut.push_back(label + ", which is no entry of a scene");
        } else if (keepParked(edited.components, " of " + label); !edited.components.empty()) {
            rest.actors[actor].components = std::move(edited.components);
        }
    }
    edits = std::move(rest);
    return leftOut;
}

}  // namespace

std::vector<host::Survey::SceneInfo> scenesWithFiles(const host::World& world) {
    std::vector<host::Survey::SceneInfo> scenes = host::Survey(world).scenes();
    std::erase_if(scenes, [](const auto& scene) { return scene.file.empty() || !scene.text; });
    return scenes;
}

host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits) {
    const std::vector<host::Survey::SceneInfo> scenes = scenesWithFiles(world);
    if (scenes.empty()) {
        return host::Error{GRAFT_ERROR_UNKNOWN_SCENE,
                           "no scene is loaded from a file; `save FILE` keeps a whole World"};
    }
    std::vector<ScenePatch> patches;
    for (const host::Survey::SceneInfo& scene : scenes) {
        ScenePatch& patch = patches.emplace_back(world, scene, edits);
        if (patches.size() == 1) {
            patch.addTheRest();
        }
        if (const host::Status status = patch.finish(); !status) {
            return host::Error{status.error().code, scene.source + ": " + status.error().message};
        }
    }
    std::vector<std::string> written;
    Edits::Actors inScenes;
    for (std::size_t i = 0; i < scenes.size(); ++i) {
        if (patches[i].hasChanged()) {
            if (const host::Status status =
                    world.saveScene(scenes[i].source, patches[i].text(), patches[i].actors());
                !status) {
                return status.error();
            }
            written.push_back(scenes[i].source);
        }
        edits.made.clear();  // They are the first scene's now.
        inScenes.insert(patches[i].actors().begin(), patches[i].actors().end());
    }
    std::string leftOut;
    for (const std::string& part : settle(world, edits, inScenes)) {
        leftOut.append(leftOut.empty() ? "" : "; ").append(part);
    }
    if (!leftOut.empty()) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED, "all is saved but the edits of " + leftOut};
    }
    return written;
}

}  // namespace graft::sandbox
