#include "scene/scene_format.hpp"

#include "storage/tree_member.hpp"

namespace graft::host {
namespace {

constexpr std::uint32_t sceneVersion = 2;

/// A JSON null may stand for a key that is left out, but not for an entry.
void checkIsObject(Node entry) {
    if (entry.value()->as<Value::Object>() == nullptr) {
        entry.expected("an object");
    }
}

}  // namespace

void checkVersion(Node root, std::uint32_t newest) {
    checkIsObject(root);
    const Node version = root["version"];
    if (version && version.real() > newest) {
        version.fail(GRAFT_ERROR_UNSUPPORTED, "it is version ", version.real(),
                     ", but this host reads up to version ", newest, "; use a newer Graft");
    } else if (version && version.count() == 0) {
        version.expected("a version from 1");
    }
}

Scene::Scene(Reading& reading) : root_(reading.root()), actors_(root_) {
    if (root_["format"].text() == "graft.save") {
        root_["format"].fail(GRAFT_ERROR_BAD_VALUE,
                             "this is a save, which is opened and not loaded as a scene");
    }
    checkVersion(root_, sceneVersion);
    root_.allow(
        {"version", "actors", "prefabs", "resources", "layers", "player", "persistent", "$schema"});
    root_["persistent"].flag();
    root_["player"].text();
    root_["resources"].members();
    for (const auto& [name, content] : root_["layers"].members()) {
        const Node layer = root_.at(content);
        checkIsObject(layer);
        layer.allow({"presented"});
        layers_.emplace_back(name, layer["presented"].flag(true));
        layerNames_.emplace(name);
    }
    for (const auto& [name, content] : root_["prefabs"].members()) {
        const Node prefab = prefabs_.emplace(name, root_.at(content)).first->second;
        checkIsObject(prefab);
        prefab.allow({"id", "archetype", "components", "children"});
        if (name.empty() || isChildName(name)) {
            prefab.fail(GRAFT_ERROR_BAD_VALUE, "a prefab needs a name, with no control character");
        }
        prefab["id"].text();
        readChildren(prefab);
    }
    actors_ = root_["actors"];
    actors_.forEach([&](Node entry) { readActor(entry); });
}

void Scene::readChildren(Node entry) {
    entry["children"].forEach([&](Node child) {
        checkIsObject(child);
        child.allow({"id", "name", "archetype", "layer", "active", "components", "disabled",
                     "without", "data", "children", "removed"});
        readKeys(child);
        child["removed"].flag();
        if (isChildName(child["id"].text()) || isChildName(child["name"].text())) {
            child.fail(GRAFT_ERROR_BAD_VALUE, "a child's id or name has a control character");
        }
        readChildren(child);
    });
}

void Scene::readKeys(Node entry) {
    entry["name"].text();
    entry["archetype"].text();
    if (const std::string_view layer = entry["layer"].text(); !layerNames_.contains(layer)) {
        layerNames_.emplace(layer);
    }
    entry["active"].flag();
    entry["components"].members();
    for (const std::string_view key : {"disabled", "without"}) {
        entry[key].forEach([](Node name) { name.text(); });
    }
}

void Scene::readActor(Node entry) {
    checkIsObject(entry);
    entry.allow({"id", "name", "archetype", "layer", "active", "components", "disabled", "without",
                 "data", "children"});
    readKeys(entry);
    readChildren(entry);
    const std::string_view id = entry["id"].text();
    if (!id.empty() && !byId_.emplace(id, entryCount_).second) {
        entry["id"].fail(GRAFT_ERROR_DUPLICATE, "actors[", *byId_.find(id)->second,
                         "] has the id \"", id, "\" too");
    }
    ++entryCount_;
}

EntryRef Scene::lastingEntry(std::size_t index) const {
    return actors_.isPacked() ? EntryRef(root_.reading().document(), index)
                              : EntryRef(*entry(index).value());
}

const Scene::Index& Scene::names() const {
    if (!byName_) {
        byName_.emplace();
        byName_->reserve(entryCount_);
        Value unpacked;  // The open entry is being read.
        for (std::size_t index = 0; index < entryCount_; ++index) {
            if (actors_.isPacked()) {
                root_.reading().document().unpack(index, unpacked);
            }
            const Node named = actors_.isPacked() ? actors_.at(unpacked) : entry(index);
            const auto [place, isNew] = byName_->emplace(named["name"].text(), index);
            place->second = isNew ? place->second : std::nullopt;
        }
        byName_->erase("");
    }
    return *byName_;
}

std::optional<std::size_t> Scene::withId(std::string_view id) const {
    const auto found = byId_.find(id);
    return found != byId_.end() ? found->second : std::nullopt;
}

std::optional<std::size_t> Scene::withName(std::string_view name) const {
    const auto found = names().find(name);
    return found != names().end() ? found->second : std::nullopt;
}

Result<std::size_t> Scene::find(std::string_view reference) const {
    if (const std::optional<std::size_t> found =
            byId_.contains(reference) ? withId(reference) : withName(reference)) {
        return *found;
    }
    if (names().contains(reference)) {
        return failure(GRAFT_ERROR_DUPLICATE, "several actors are named \"", reference,
                       R"("; give the one that is meant an "id")");
    }
    return failure(GRAFT_ERROR_UNKNOWN_ACTOR, "no actor of the scene has the id or name \"",
                   reference, "\"");
}

}  // namespace graft::host
