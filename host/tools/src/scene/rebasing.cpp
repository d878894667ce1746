#include "scene/rebasing.hpp"

#include "scene/binding.hpp"
#include "scene/entries.hpp"
#include "scene/fields.hpp"
#include "scene/json_parts.hpp"
#include "scene/prefab_texts.hpp"

#include <graft/host/json.hpp>

#include <set>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;
using SceneInfo = host::Survey::SceneInfo;

/// What two texts give for the same part of a type.
struct JsonPair {
    const Schema* schema;
    const Value* was;
    const Value* is;

    /// An edit of a scene writes the fields of a struct one by one, and anything else whole.
    bool hasFields() const {
        return schema->kind == Schema::Kind::structure && !isOwnForm(*was, *schema) &&
               !isOwnForm(*is, *schema);
    }

    JsonPair field(std::string_view name) const {
        static const Schema unknown;
        const std::optional<std::size_t> index = indexOfPart(*schema, name);
        return index ? JsonPair{&schema->part(*index), &jsonOfField(*was, *schema, *index),
                                &jsonOfField(*is, *schema, *index)}
                     : JsonPair{&unknown, &memberOrNull(*was, name), &memberOrNull(*is, name)};
    }
};

/// Removes from a value written at `path` what differs in the texts. False if nothing is left.
bool keepUnchanged(const JsonPair& texts, std::string_view path, Value& value) {
    if (*texts.was == *texts.is) {
        return true;
    }
    if (texts.hasFields() && !path.empty()) {
        const std::string_view name = takeStep(path);
        return keepUnchanged(texts.field(name), path, value);
    }
    if (!texts.hasFields() || value.as<Value::Object>() == nullptr) {
        return false;
    }
    Value::Object kept;
    for (Value::Member& member : *value.as<Value::Object>()) {
        if (keepUnchanged(texts.field(member.name), {}, member.value)) {
            kept.push_back(std::move(member));
        }
    }
    value = kept;
    return !kept.empty();
}

/// Calls `write(path, value)` for each part that differs. False if any call returns false.
template <class Write>
bool writeChanged(const JsonPair& values, const std::string& path, const Write& write) {
    if (*values.was == *values.is || !values.hasFields()) {
        return *values.was == *values.is || write(path, *values.is);
    }
    const std::string prefix = path.empty() ? "" : path + ".";
    bool isWritten = true;
    for (const std::string& name : values.schema->names) {
        isWritten &= writeChanged(values.field(name), prefix + name, write);
    }
    return isWritten;
}

/// The scenes at one time.
struct Texts {
    struct Scene {
        SceneInfo info;
        Value root;
    };
    /// An entry, or the entry that an actor made by a command would get.
    struct Entry {
        const SceneInfo* scene;
        Value value;
    };

    Texts(const host::World& world, const std::vector<SceneInfo>& all) : prefabs(world, all) {
        for (const SceneInfo& info : all) {
            if (info.text) {
                scenes.push_back({info, *host::parseJson(*info.text)});
            }
        }
        for (const Scene& scene : scenes) {
            const SceneEntries ofScene(scene.root, scene.info);
            for (const auto& [actor, entry] : ofScene.all()) {
                entries[actor] = {&scene.info, entry.json};
            }
        }
    }

    const Scene* find(const std::string& source) const {
        const auto found =
            std::ranges::find(scenes, source, [](const Scene& each) { return each.info.source; });
        return found != scenes.end() ? &*found : nullptr;
    }

    void addMade(const Edit& made) {
        const Scene* owner = find(made.scene);
        const std::string prefab(host::rootNameOf(textOf(made.value, "archetype")));
        for (auto scene = scenes.rbegin(); owner == nullptr && scene != scenes.rend(); ++scene) {
            owner =
                memberOrNull(scene->root, "prefabs").find(prefab) != nullptr ? &*scene : nullptr;
        }
        if (owner != nullptr) {
            entries.try_emplace(made.actor, Entry{&owner->info, made.value});
        }
    }

    /// An id, or else a name that only one entry has.
    ActorNames actorNamesIn(const SceneInfo& scene) const {
        ActorNames actorNames;
        std::map<std::string, std::vector<GraftActor>> named;
        std::vector<GraftActor> written = scene.actors;
        for (const host::SceneChild& child : scene.children) {
            written.insert(written.end(), child.prefab.empty() ? 1 : 0, child.actor);
        }
        for (const GraftActor actor : written) {
            actorNames.emplace(textOf(entries.at(actor).value, "id"), actor);
            named[textOf(entries.at(actor).value, "name")].push_back(actor);
        }
        for (const auto& [name, actors] : named) {
            if (actors.size() == 1) {
                actorNames.emplace(name, actors.front());
            }
        }
        actorNames.erase("");
        return actorNames;
    }

    PrefabTexts prefabs;
    std::vector<Scene> scenes;
    std::map<GraftActor, Entry> entries;
};

class EditRebaser {
public:
    EditRebaser(host::World& world, const std::vector<SceneInfo>& before,
                const std::vector<SceneInfo>& after)
        : world_(&world), survey_(world), before_(world, before), after_(world, after) {
        for (const Texts::Scene& old : before_.scenes) {
            const Texts::Scene* next = after_.find(old.info.source);
            if (next != nullptr && !isKept(old, after_)) {
                const ActorNames now = after_.actorNamesIn(next->info);
                ActorNames& lost = lostNames_[old.info.source] = before_.actorNamesIn(old.info);
                std::erase_if(lost, [&](const auto& each) {
                    return now.contains(each.first) && now.at(each.first) == each.second;
                });
            }
        }
    }

    /// Call it for each edit in turn. False if nothing is left of the edit.
    bool follow(Edit& edit) {
        if (edit.actor == 0) {
            return std::ranges::all_of(
                after_.scenes, [&](const Texts::Scene& scene) { return followRoot(edit, scene); });
        }
        if (edit.kind == Edit::Kind::make) {
            followMade(edit);
        }
        const auto was = before_.entries.find(edit.actor);
        const auto is = after_.entries.find(edit.actor);
        if (was == before_.entries.end()) {
            return true;
        }
        if (is != after_.entries.end()) {
            return followEntry(edit, was->second, is->second);
        }
        if (!made_.contains(edit.actor) && edit.kind != Edit::Kind::destroy) {
            warn(was->second.scene->source + " has removed the actor or made it anew, without `" +
                 edit.label + "`");
        }
        return made_.contains(edit.actor);
    }

private:
    static bool isKept(const Texts::Scene& scene, const Texts& other) {
        return std::ranges::any_of(other.scenes, [&](const Texts::Scene& each) {
            return each.info.text == scene.info.text;
        });
    }

    void warn(const std::string& text) const { world_->view().log(text, LogLevel::warning); }

    /// Removes from a write the parts that differ between two entries.
    bool followWrite(Edit& edit, const Texts::Entry& was, const Texts::Entry& is) const {
        const host::Result<Schema> known = survey_.schemaOf(survey_.presentName(edit.type));
        const Schema schema = known ? *known : Schema();
        Value old = before_.prefabs.jsonFor(was.scene->source, was.value, edit.type);
        Value next = after_.prefabs.jsonFor(is.scene->source, is.value, edit.type);
        if (old != next && (isOwnForm(old, schema) || isOwnForm(next, schema))) {
            const host::Result<Value> first = valueOf(was, edit.type);
            const host::Result<Value> second = valueOf(is, edit.type);
            old = first && second ? *first : old;
            next = first && second ? *second : next;
        }
        return keepUnchanged({&schema, &old, &next}, edit.path, edit.value);
    }

    host::Result<Value> valueOf(const Texts::Entry& entry, std::string_view type) const {
        return survey_.authoredValue(*entry.scene, entry.value, type, {}, Value::Object{});
    }

    /// A scene that has just been loaded has written all that it gives.
    bool followRoot(Edit& edit, const Texts::Scene& next) const {
        if (isKept(next, before_)) {
            return true;
        }
        const Texts::Scene none{{next.info.source, {}, {}, {}}, {}};
        const Texts::Scene* found = before_.find(next.info.source);
        const Texts::Scene& old = found != nullptr && !isKept(*found, after_) ? *found : none;
        if (edit.kind == Edit::Kind::layer) {
            return memberOrNull(memberOrNull(old.root, "layers"), edit.type) ==
                   memberOrNull(memberOrNull(next.root, "layers"), edit.type);
        }
        return edit.kind != Edit::Kind::resource ||
               followWrite(edit, {&old.info, asEntry(old.root, "resources")},
                           {&next.info, asEntry(next.root, "resources")});
    }

    bool followEntry(Edit& edit, const Texts::Entry& was, const Texts::Entry& is) const {
        const auto agree = [&](const auto& read) { return read(was.value) == read(is.value); };
        switch (edit.kind) {
            case Edit::Kind::active:
                return agree([](const Value& entry) { return memberOrNull(entry, "active"); });
            case Edit::Kind::rename:
                return agree([](const Value& entry) { return textOf(entry, "name"); });
            case Edit::Kind::move:
                return agree([](const Value& entry) { return textOf(entry, "layer"); });
            case Edit::Kind::enable:
                return agree(
                    [&](const Value& entry) { return isListed(entry, "disabled", edit.type); });
            case Edit::Kind::add:
            case Edit::Kind::remove:
                return agree([&](const Value& entry) {
                    return std::pair(isListed(entry, "without", edit.type),
                                     memberOrNull(entry, "components").find(edit.type) != nullptr);
                });
            case Edit::Kind::field:
                return followWrite(edit, was, is);
            default:
                return true;
        }
    }

    void followMade(Edit& edit) {
        if (before_.entries.contains(edit.actor)) {
            return;
        }
        const Texts::Scene* owner = before_.find(edit.scene);
        if (const auto lost = lostNames_.find(edit.scene); lost != lostNames_.end()) {
            for (const std::string& problem :
                 bindReferences(survey_, owner->info, lost->second, edit.value, "components")) {
                warn("after `" + edit.label + "`, " + problem);
            }
        }
        made_.insert(edit.actor);
        before_.addMade(edit);
        after_.addMade(edit);
        if (before_.entries.contains(edit.actor) && after_.entries.contains(edit.actor) &&
            edit.frame <= world_->frame() && survey_.describe(edit.actor) &&
            !followPrefabs(edit.actor)) {
            warn("the actor of `" + edit.label +
                 "` lacks a change of its prefab, which Play and a saved scene give it");
        }
    }

    /// Gives an actor that is no entry yet the new values of its prefabs. False if more has
    /// changed.
    bool followPrefabs(GraftActor actor) const {
        const Texts::Entry& was = before_.entries.at(actor);
        const Texts::Entry& is = after_.entries.at(actor);
        const Value::List old = before_.prefabs.ancestorsOf(was.scene->source, was.value);
        const Value::List next = after_.prefabs.ancestorsOf(is.scene->source, is.value);
        if (old == next || old.empty() || next.empty()) {
            return true;
        }
        std::set<std::string> types;
        for (const Value::List* prefabs : {&old, &next}) {
            for (const Value& prefab : *prefabs) {
                const auto* members = memberOrNull(prefab, "components").as<Value::Object>();
                for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
                    types.emplace(survey_.presentName((*members)[i].name));
                }
            }
        }
        bool isComplete = textOf(old.back(), "archetype") == textOf(next.back(), "archetype");
        for (const std::string& type : types) {
            isComplete &= followPrefabValue(actor, type);
        }
        return isComplete;
    }

    bool followPrefabValue(GraftActor actor, const std::string& type) const {
        const Texts::Entry& was = before_.entries.at(actor);
        const Texts::Entry& is = after_.entries.at(actor);
        const Value old = before_.prefabs.jsonFor(was.scene->source, was.value, type);
        const Value next = after_.prefabs.jsonFor(is.scene->source, is.value, type);
        if (old == next) {
            return true;
        }
        // The World has only the new prefabs, so each entry must give its whole value.
        const auto whole = [&](Texts::Entry entry, const Value::List& ancestors,
                               const Value& json) {
            entry.value = Value::Object{
                {"archetype", textOf(ancestors.back(), "archetype")},
                {"components", Value::Object{{type, json.isNull() ? Value::Object{} : json}}}};
            return valueOf(entry, type);
        };
        const Value::List ancestors = after_.prefabs.ancestorsOf(is.scene->source, is.value);
        const host::Result<Value> first = whole(was, ancestors, old);
        const host::Result<Value> second = whole(is, ancestors, next);
        const host::Result<Schema> schema = survey_.schemaOf(type);
        const bool stays =
            (!old.isNull() && !next.isNull()) ||
            std::ranges::count(survey_.componentsOf(textOf(ancestors.back(), "archetype")), type) !=
                0;
        return schema && first && second && stays &&
               writeChanged({&*schema, &*first, &*second}, {},
                            [&](const std::string& path, const Value& value) {
                                return static_cast<bool>(world_->set(actor, type, path, value));
                            });
    }

    host::World* world_;
    host::Survey survey_;
    Texts before_;
    Texts after_;
    /// By scene: the ids and names that no longer lead to the same actor.
    std::map<std::string, ActorNames> lostNames_;
    std::set<GraftActor> made_;
};

}  // namespace

void rebaseEdits(host::World& world, const std::vector<SceneInfo>& before,
                 const std::vector<SceneInfo>& after, std::vector<Edit>& edits) {
    EditRebaser rebaser(world, before, after);
    std::vector<Edit> kept;
    for (Edit& edit : edits) {
        if (rebaser.follow(edit)) {
            kept.push_back(std::move(edit));
        }
    }
    edits = std::move(kept);
}

}  // namespace graft::tools
