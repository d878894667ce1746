#include "console/made_actors.hpp"

#include "console/dispatch.hpp"
#include "scene/binding.hpp"
#include "scene/entries.hpp"
#include "scene/json_parts.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>
#include <graft/plugins/core/family.hpp>

#include <algorithm>
#include <set>

namespace graft::tools {
namespace {

using host::Value;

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
        if (clone.parent != 0 && type == "core.Parent") {
            continue;
        }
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

/// Makes the edit that of a child which comes with its parent's prefab.
void becomeInherited(const host::Survey& survey, const host::SceneChild& child, Edit& edit) {
    edit.value = Value::Object{{"archetype", child.prefab}};
    edit.parent = child.parent;
    edit.key = child.key;
    edit.childKeys = survey.childKeysOf(child.prefab);
}

void describeActor(const host::Survey& survey, GraftActor actor, Edit& edit) {
    edit.actor = actor;
    if (const host::Result<host::Survey::ActorInfo> info = survey.describe(actor)) {
        edit.name = info->name;
        edit.archetype = info->archetype;
    }
}

/// Works out the entries of a tree's copies before the clone's hooks run, and adds them afterwards.
class CloneTracker {
public:
    CloneTracker(Game& game, const Edit& command) : game_(&game), survey_(game.world()) {
        for (host::Survey::SceneInfo& scene : survey_.scenes()) {
            if (scene.text) {
                SceneEntries entries(*host::parseJson(*scene.text), scene);
                scenes_.emplace_back(std::move(scene), std::move(entries));
            }
        }
        root_ = command.actor;
        plan(command, root_);
        for (const GraftActor actor : descendantsOf(game.world(), root_)) {
            plan(command, actor);
        }
    }

    void add(const host::World::Copies& copies, const std::string& name) {
        copies_.insert(copies.begin(), copies.end());
        std::vector<Edit> inherited;
        for (const auto& [original, copy] : copies) {
            if (const auto found = planned_.find(original); found != planned_.end()) {
                addEntry(found->second, copy, name);
                inheritEdits(original, found->second, inherited);
            }
        }
        for (Edit& edit : inherited) {
            game_->edits().add(std::move(edit));
        }
    }

    /// A copy lacks a prefab's child that has been given another parent, and refers to the
    /// original's. Its entry would mean a child of its own, so each such reference is an edit.
    void keepReferencesToFormerChildren() {
        for (const auto& [original, clone] : planned_) {
            const auto types = game_->world().components(clone.actor);
            const std::vector<std::string> names =
                types ? std::vector<std::string>(types->begin(), types->end())
                      : std::vector<std::string>();
            for (const std::string& type : names) {
                if (const host::Result<Value> value = game_->world().get(clone.actor, type)) {
                    keepReferences(clone, type, {}, *value);
                }
            }
        }
    }

private:
    void keepReferences(const Edit& clone, const std::string& type, const std::string& path,
                        const Value& value) {
        if (const auto* members = value.as<Value::Object>()) {
            for (const auto& [name, member] : *members) {
                keepReferences(clone, type, (path.empty() ? "" : path + ".").append(name), member);
            }
        } else if (const auto* elements = value.as<Value::List>()) {
            for (std::size_t i = 0; i < elements->size(); ++i) {
                keepReferences(clone, type, path + "[" + std::to_string(i) + "]", (*elements)[i]);
            }
        } else if (const auto* handle = value.as<Value::Handle>();
                   handle != nullptr && isFormerChild(handle->actor, clone.frame)) {
            const Reply reply =
                runLine(*game_, "also set " + host::formatHandle(clone.actor) + " " + type + " " +
                                    host::toJson(path) + " " + host::toJson(value));
            if (!reply) {
                game_->world().view().log("`" + clone.label + "`: a reference will not be saved: " +
                                              reply.error().message,
                                          LogLevel::warning);
            }
        }
    }

    /// Whether a prefab has made the actor as a part of an original, and it has not been copied.
    bool isFormerChild(GraftActor actor, std::uint64_t frame) {
        if (copies_.contains(actor) || !survey_.asPrefabChild(actor)) {
            return false;
        }
        Edit entry;
        entry.frame = frame;
        entry.actor = actor;
        while (!copies_.contains(entry.actor) && copyEntry(entry) && !entry.key.empty()) {
            entry.actor = entry.parent;
        }
        return copies_.contains(entry.actor);
    }

    /// Starts from the original's entry, which has no values from hooks. False if it has none.
    bool copyEntry(Edit& clone) {
        for (const Edit& edit : game_->edits().at(clone.frame, clone.actor)) {
            if (edit.kind == Edit::Kind::make) {
                std::tie(clone.value, clone.scene, clone.parent, clone.key, clone.childKeys) =
                    std::tie(edit.value, edit.scene, edit.parent, edit.key, edit.childKeys);
                return true;
            }
        }
        for (const auto& [scene, entries] : scenes_) {
            if (entries.has(clone.actor)) {
                const SceneEntry& entry = entries.at(clone.actor);
                std::tie(clone.value, clone.scene, clone.parent, clone.key) =
                    std::tie(entry.json, scene.source, entry.parent, entry.key);
                clone.childKeys = survey_.childKeysOf(textOf(entry.json, "archetype"));
                noteNames(entries, clone.actor);
                clone.value.erase("id");
                clone.value.erase("children");
                return true;
            }
        }
        return false;
    }

    /// The copies refer to each other where the originals do.
    void noteNames(const SceneEntries& entries, GraftActor actor) {
        const SceneEntry& entry = entries.at(actor);
        for (const char* key : {"name", "id"}) {
            if (const std::string text = textOf(entry.json, key);
                !text.empty() && !entry.isInherited() &&
                entries.countWith("id", text) == (textOf(entry.json, "id") == text ? 1 : 0)) {
                names_[text] = actor;
                for (const auto& [path, descendant] : entries.pathsBelow(actor)) {
                    names_[text + path] = descendant;
                }
            }
        }
    }

    /// For an actor with no entry of its own to copy.
    void describeValues(Edit& clone) {
        const host::Survey::ActorInfo info = *survey_.describe(clone.actor);
        clone.value = Value::Object{};
        for (const auto& [key, text] :
             {std::pair("name", info.name), {"archetype", info.archetype}, {"layer", info.layer}}) {
            text.empty() ? void() : clone.value.set(key, std::string(text));
        }
        Value components = survey_.componentsFor(clone.actor);
        if (clone.parent != 0) {
            components.erase("core.Parent");
        }
        if (components != Value::Object{}) {
            clone.value.set("components", std::move(components));
        }
        clone.key.clear();
        clone.childKeys = survey_.childKeysOf(info.archetype);
        warnOfValuesLeftOut(game_->world(), clone);
    }

    void plan(Edit clone, GraftActor original) {
        describeActor(survey_, original, clone);
        const bool hasEntry = copyEntry(clone);
        const std::optional<host::SceneChild> child = survey_.asPrefabChild(original);
        if (!hasEntry && original != root_) {
            if (!child || !planned_.contains(child->parent)) {
                return;  // A hook has made it, and will do so again.
            }
            becomeInherited(survey_, *child, clone);
        }
        if (!clone.key.empty() && (original == root_ || detached_.contains(clone.parent))) {
            detached_.insert(original);
            describeValues(clone);
        } else if (!hasEntry && original == root_) {
            describeValues(clone);
        } else {
            leaveOutPurged(survey_, original, clone.value);
        }
        planned_[original] = std::move(clone);
    }

    /// An actor that is cloned alone goes on referring to the original.
    GraftActor copyOf(GraftActor actor) const {
        const auto found = copies_.find(actor);
        return found != copies_.end() && copies_.size() > 1 ? found->second : actor;
    }

    void mapHandles(Value& json) const {
        forEachHandle(json,
                      [&](Value& leaf, GraftActor actor) { leaf = Value::Handle{copyOf(actor)}; });
    }

    void addEntry(Edit& clone, GraftActor copy, const std::string& name) {
        if (clone.actor == root_) {
            clone.value.erase("active");
            clone.name = name;
            name.empty() ? clone.value.erase("name") : clone.value.set("name", name);
        }
        for (const auto& [scene, entries] : scenes_) {
            if (copies_.size() > 1 && scene.source == clone.scene) {
                bindReferences(survey_, scene, names_, clone.value, "components");
            }
        }
        mapHandles(clone.value);
        clone.parent = copyOf(clone.parent);
        clone.actor = copy;
        game_->edits().add(clone);
    }

    void inheritEdits(GraftActor original, const Edit& clone, std::vector<Edit>& into) const {
        for (Edit edit : game_->edits().at(clone.frame, original)) {
            const bool isOfActor = edit.kind == Edit::Kind::move ||
                                   (original != root_ && (edit.kind == Edit::Kind::rename ||
                                                          edit.kind == Edit::Kind::active));
            if (isOfActor || edit.isOfSlot() || (edit.isForScene() && !edit.type.empty())) {
                edit.inherited = true;
                edit.actor = clone.actor;
                edit.name = clone.name;
                edit.frame = clone.frame;
                edit.reported = false;
                mapHandles(edit.value);
                into.push_back(std::move(edit));
            }
        }
    }

    Game* game_;
    host::Survey survey_;
    std::vector<std::pair<host::Survey::SceneInfo, SceneEntries>> scenes_;
    GraftActor root_ = 0;
    /// By the original.
    std::map<GraftActor, Edit> planned_;
    std::map<GraftActor, GraftActor> copies_;
    /// Children of a prefab whose copies are no part of an instance of it.
    std::set<GraftActor> detached_;
    ActorNames names_;
};

}  // namespace

std::vector<GraftActor> descendantsOf(const host::World& world, GraftActor actor) {
    std::vector<GraftActor> found{actor};
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Actor child : core::childrenOf({world.view().context(), found[next]})) {
            if (child.handle() != actor) {
                found.push_back(child.handle());
            }
        }
    }
    found.erase(found.begin());
    return found;
}

Reply spawnAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments,
                    Edit edit) {
    Reply reply = command.run(game, arguments);
    if (!reply) {
        return reply;
    }
    const host::Survey survey(game.world());
    edit.actor = reply->as<Value::Handle>()->actor;
    edit.archetype = arguments.words.front();
    edit.name = arguments.words.size() > 1 ? arguments.words[1] : "";
    edit.value = Value::Object{};
    for (const auto& [key, text] : {std::pair("name", edit.name), {"archetype", edit.archetype}}) {
        text.empty() ? void() : edit.value.set(key, text);
    }
    edit.childKeys = survey.childKeysOf(edit.archetype);
    game.edits().add(edit);
    std::map<GraftActor, std::vector<std::string>> expected{{edit.actor, edit.childKeys}};
    for (const GraftActor actor : descendantsOf(game.world(), edit.actor)) {
        if (const std::optional<host::SceneChild> child = survey.asPrefabChild(actor);
            child && std::erase(expected[child->parent], child->key) != 0) {
            describeActor(survey, actor, edit);
            becomeInherited(survey, *child, edit);
            expected[actor] = edit.childKeys;
            game.edits().add(edit);
        }
    }
    return reply;
}

Reply cloneAndTrack(Game& game, const Invocation& arguments, const Edit& edit) {
    CloneTracker tracker(game, edit);
    const std::string name = arguments.words.empty() ? "" : arguments.words.front();
    const host::Result<host::World::Copies> copies = game.world().clone(edit.actor, {.name = name});
    if (!copies) {
        return copies.error();
    }
    tracker.add(*copies, name);
    tracker.keepReferencesToFormerChildren();
    return Value(Value::Handle{copies->front().second});
}

}  // namespace graft::tools
