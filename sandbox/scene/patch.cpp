#include "patch.hpp"

#include "fields.hpp"
#include "json_parts.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <set>

namespace graft::sandbox {

using host::Value;

namespace {

/// What `authoredValue` takes for the components of an entry or a prefab, or for the resources.
Value asEntry(const Value& owner, std::string_view section) {
    return section == "components" ? owner
                                   : Value::Object{{"components", memberOrNull(owner, section)}};
}

ScenePatch& lastThatNames(std::vector<ScenePatch>& patches, std::string_view section,
                          std::string_view key) {
    const auto found = std::find_if(patches.rbegin(), patches.rend(), [&](const ScenePatch& patch) {
        return patch.names(section, key);
    });
    return found != patches.rend() ? *found : patches.front();
}

/// Null if the edit is of an actor that is no entry.
ScenePatch* patchFor(std::vector<ScenePatch>& patches, const Edit& edit) {
    if (edit.actor == 0) {
        return &lastThatNames(patches, edit.kind == Edit::Kind::layer ? "layers" : "resources",
                              edit.type);
    }
    const auto found = std::ranges::find_if(
        patches, [&](const ScenePatch& patch) { return patch.has(edit.actor); });
    return found != patches.end() ? &*found : nullptr;
}

void addMade(std::vector<ScenePatch>& patches, const Edit& edit) {
    const auto home = std::ranges::find_if(
        patches, [&](const ScenePatch& patch) { return patch.scene().source == edit.scene; });
    // It has an entry already if a save has been refused for another file.
    if (patchFor(patches, edit) == nullptr) {
        (home != patches.end() ? *home
                               : lastThatNames(patches, "prefabs", textOf(edit.value, "archetype")))
            .addEntry(edit.actor, edit.value);
    }
}

/// A living actor that the value refers to, and that the scene cannot name; or zero.
GraftActor findForeign(const host::World& world, const ScenePatch& patch, Value value) {
    GraftActor foreign = 0;
    forEachHandle(value, [&](const Value& /*leaf*/, GraftActor target) {
        foreign = !patch.has(target) && host::Survey(world).describe(target) ? target : foreign;
    });
    return foreign;
}

/// Applies the edit to its scene, or else leaves it out.
void place(const host::World& world, const Edit& edit, Purpose purpose, PatchedScenes& scenes) {
    using Reason = PatchedScenes::Reason;
    ScenePatch* patch = edit.isForScene() ? patchFor(scenes.patches, edit) : nullptr;
    if (patch == nullptr) {
        scenes.leftOut.push_back({edit, edit.isForScene() ? Reason::noEntry : Reason::notForScene});
    } else if (const GraftActor foreign = findForeign(world, *patch, edit.value); foreign != 0) {
        scenes.leftOut.push_back({edit, Reason::foreignReference, foreign});
    } else if ((purpose == Purpose::play && patch->isOfAddedComponent(edit)) ||
               !patch->apply(edit)) {
        scenes.leftOut.push_back({edit, Reason::derived});
    } else if (edit.kind == Edit::Kind::add) {
        std::erase_if(scenes.leftOut, [&](const PatchedScenes::LeftOut& earlier) {
            return earlier.edit.actor == edit.actor && earlier.edit.type == edit.type;
        });
    }
}

}  // namespace

ScenePatch::ScenePatch(const host::World& world, host::Survey::SceneInfo scene)
    : survey_(world),
      scene_(std::move(scene)),
      root_(*host::parseJson(*scene_.text)),
      actors_(scene_.actors) {
    for (std::size_t i = 0; i < actors_.size(); ++i) {
        entries_[actors_[i]] = root_.find("actors")->as<Value::List>()->at(i);
    }
}

bool ScenePatch::names(std::string_view section, std::string_view key) const {
    const Value& named = memberOrNull(root_, section);
    return named.find(section == "resources" ? keyOf(named, std::string(key)) : key) != nullptr;
}

std::size_t ScenePatch::countWith(std::string_view key, const std::string& text) const {
    return static_cast<std::size_t>(std::ranges::count(
        entries_, text, [&](const auto& entry) { return textOf(entry.second, key); }));
}

void ScenePatch::addEntry(GraftActor actor, Value entry) {
    // Others may refer to an entry by the name that it is about to share.
    const std::string name = textOf(entry, "name");
    if (!name.empty() && countWith("name", name) == 1 && countWith("id", name) == 0) {
        auto& [namesake, its] = *std::ranges::find(
            entries_, name, [](const auto& each) { return textOf(each.second, "name"); });
        textOf(its, "id").empty() ? its.set("id", name) : void(unsure_.emplace(name, namesake));
    }
    entries_[actor] = std::move(entry);
    actors_.push_back(actor);
}

void ScenePatch::removeEntry(GraftActor actor) {
    const Value entry = std::move(entries_.extract(actor).mapped());
    std::erase(actors_, actor);
    for (const char* key : {"id", "name"}) {
        if (const std::string text = textOf(entry, key);
            !text.empty() && countWith("id", text) == 0) {
            unsure_.emplace(text, actor);
        }
    }
}

std::string ScenePatch::keyOf(const Value& values, const std::string& type) const {
    std::string key(survey_.presentName(type));
    const auto* members = values.as<Value::Object>();
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        if (survey_.presentName((*members)[i].name) == survey_.presentName(type)) {
            key = (*members)[i].name;
        }
    }
    return key;
}

void ScenePatch::setListed(Value& entry, std::string_view key, const std::string& type,
                           bool listed) const {
    Value::List& names = *memberOf(entry, key, Value::List{}).as<Value::List>();
    std::erase_if(names, [&](const Value& name) {
        return name.as<std::string>() != nullptr &&
               survey_.presentName(*name.as<std::string>()) == survey_.presentName(type);
    });
    if (listed) {
        names.emplace_back(std::string(survey_.presentName(type)));
    }
    if (names.empty()) {
        entry.erase(key);
    }
}

bool ScenePatch::write(Value& owner, std::string_view section, const Edit& edit) const {
    const std::string key = keyOf(memberOrNull(owner, section), edit.type);
    const host::Result<host::Schema> schema = survey_.schemaOf(survey_.presentName(key));
    Value spelled = memberOrNull(memberOrNull(owner, section), key);
    if (!writeField(spelled, schema ? *schema : host::Schema(), edit.path, edit.value, [&] {
            return survey_.authoredValue(scene_, asEntry(owner, section), key, edit.path,
                                         edit.value);
        })) {
        return false;
    }
    memberOf(owner, section).set(key, std::move(spelled));
    return true;
}

bool ScenePatch::removeComponent(Value& entry, const Edit& edit) const {
    const std::string key = keyOf(memberOrNull(entry, "components"), edit.type);
    const bool isSpelled = memberOrNull(entry, "components").find(key) != nullptr;
    if (isSpelled) {
        entry.find("components")->erase(key);
    }
    setListed(entry, "disabled", key, false);
    setListed(entry, "without", key, edit.on);
    return isSpelled || edit.on;
}

bool ScenePatch::isOfAddedComponent(const Edit& edit) const {
    if (edit.kind != Edit::Kind::field && edit.kind != Edit::Kind::enable) {
        return false;
    }
    const Value& entry = entries_.at(edit.actor);
    const std::string key = keyOf(memberOrNull(entry, "components"), edit.type);
    const std::string_view type = survey_.presentName(key);
    return memberOrNull(entry, "components").find(key) == nullptr && survey_.schemaOf(type) &&
           std::ranges::count(survey_.componentsOf(textOf(entry, "archetype")), type) == 0;
}

bool ScenePatch::apply(const Edit& edit) {
    if (edit.kind == Edit::Kind::resource) {
        return write(root_, "resources", edit);
    }
    if (edit.kind == Edit::Kind::layer) {
        memberOf(memberOf(root_, "layers"), edit.type).set("presented", edit.on);
        return true;
    }
    Value& entry = entries_.at(edit.actor);
    const std::string key = keyOf(memberOrNull(entry, "components"), edit.type);
    switch (edit.kind) {
        case Edit::Kind::destroy:
            removeEntry(edit.actor);
            break;
        case Edit::Kind::active:
            edit.on ? entry.erase("active") : entry.set("active", false);
            break;
        case Edit::Kind::add:
            if (!edit.on) {
                memberOf(memberOf(entry, "components"), key);
            }
            setListed(entry, "without", key, false);
            break;
        case Edit::Kind::remove:
            return removeComponent(entry, edit);
        case Edit::Kind::enable:
            if (isOfAddedComponent(edit)) {
                memberOf(memberOf(entry, "components"), key);
            }
            setListed(entry, "disabled", key, !edit.on);
            break;
        default:
            return write(entry, "components", edit);
    }
    return true;
}

void ScenePatch::bindReferences(Value& owner, std::string_view section) const {
    Value* values = owner.find(section);
    auto* members = values != nullptr ? values->as<Value::Object>() : nullptr;
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        auto& [type, spelled] = (*members)[i];
        const auto unsureOf = [&](const Value& leaf) {
            return leaf.as<std::string>() != nullptr ? unsure_.find(*leaf.as<std::string>())
                                                     : unsure_.end();
        };
        bool isConcerned = false;
        forEachLeaf(spelled,
                    [&](const Value& leaf) { isConcerned |= unsureOf(leaf) != unsure_.end(); });
        const host::Result<host::Schema> schema =
            isConcerned ? survey_.schemaOf(survey_.presentName(type)) : host::Error();
        if (schema && isOwnForm(spelled, *schema)) {
            const host::Result<Value> whole =
                survey_.authoredValue(scene_, asEntry(owner, section), type, {}, Value::Object{});
            spelled = whole ? *whole : spelled;
        } else if (schema) {
            forEachField(*schema, {}, spelled, [&](host::Schema::Kind kind, Value& leaf) {
                if (kind == host::Schema::Kind::actor && unsureOf(leaf) != unsure_.end()) {
                    leaf = Value::Handle{unsureOf(leaf)->second};
                }
            });
        }
    }
}

Value ScenePatch::referenceTo(GraftActor target) {
    if (!has(target)) {
        return {};
    }
    Value& entry = entries_.at(target);
    if (const std::string name = textOf(entry, "name");
        textOf(entry, "id").empty() && !name.empty() && countWith("name", name) == 1 &&
        countWith("id", name) == 0) {
        return name;
    }
    for (auto number = std::ranges::find(actors_, target) - actors_.begin() + 1;
         textOf(entry, "id").empty(); ++number) {
        const std::string id = "actor" + std::to_string(number);
        entry.set("id", countWith("id", id) + countWith("name", id) == 0 ? id : "");
    }
    return *entry.find("id");
}

void ScenePatch::finish() {
    const auto spell = [&](Value& owner, std::string_view section) {
        if (!unsure_.empty()) {
            bindReferences(owner, section);
        }
        if (owner.find(section) != nullptr) {
            Value spelled = *owner.find(section);  // An entry that refers to itself may gain an id.
            forEachHandle(spelled,
                          [&](Value& leaf, GraftActor actor) { leaf = referenceTo(actor); });
            owner.set(section, std::move(spelled));
        }
    };
    spell(root_, "resources");
    if (Value* prefabs = root_.find("prefabs"); prefabs != nullptr && !prefabs->isNull()) {
        for (Value::Member& prefab : *prefabs->as<Value::Object>()) {
            spell(prefab.value, "components");
        }
    }
    for (const GraftActor actor : actors_) {
        spell(entries_.at(actor), "components");
    }
    Value::List entries;
    for (const GraftActor actor : actors_) {
        entries.push_back(std::move(entries_.at(actor)));
    }
    if (!entries.empty() || !scene_.actors.empty()) {
        root_.set("actors", std::move(entries));
    }
    changed_ = root_ != *host::parseJson(*scene_.text);
}

PatchedScenes patchScenes(const host::World& world, std::vector<host::Survey::SceneInfo> scenes,
                          const std::vector<Edit>& edits, Purpose purpose) {
    PatchedScenes result;
    for (host::Survey::SceneInfo& scene : scenes) {
        result.patches.emplace_back(world, std::move(scene));
    }
    // First who is where, since that decides which references a scene can hold.
    const auto isAboutWho = [](const Edit& edit) {
        return edit.kind == Edit::Kind::destroy || edit.kind == Edit::Kind::active;
    };
    std::set<const Edit*> done;
    for (const Edit& edit : edits) {
        if (edit.kind == Edit::Kind::make) {
            addMade(result.patches, edit);
            done.insert(&edit);
        } else if (ScenePatch* patch =
                       isAboutWho(edit) ? patchFor(result.patches, edit) : nullptr) {
            patch->apply(edit);
            done.insert(&edit);
        }
    }
    for (const Edit& edit : edits) {
        if (!done.contains(&edit)) {
            place(world, edit, purpose, result);
        }
    }
    std::ranges::for_each(result.patches, &ScenePatch::finish);
    return result;
}

}  // namespace graft::sandbox
