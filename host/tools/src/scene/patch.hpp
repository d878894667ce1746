#pragma once

#include "scene/binding.hpp"
#include "scene/edits.hpp"
#include "scene/entries.hpp"
#include "scene/prefab_texts.hpp"

#include <map>
#include <optional>
#include <set>

namespace graft::tools {

/// Why no scene holds an edit.
enum class Omission {
    notForScene,
    noEntry,
    /// It is about something that only hooks have put there.
    derived,
    foreignReference,
    lostPrefab,
    /// It replaces elements that have unknown keys, and old and new elements cannot be matched.
    unclearElements
};

/// Applies edits to one scene's text.
class ScenePatch {
public:
    ScenePatch(const host::World& world, host::Survey::SceneInfo scene,
               std::shared_ptr<const PrefabTexts> prefabs);

    const host::Survey::SceneInfo& scene() const { return scene_; }
    bool has(GraftActor actor) const { return entries_.has(actor); }
    bool isPersistent() const;
    /// Whether the scene has `key` in its "prefabs", "resources" or "layers".
    bool names(std::string_view section, std::string_view key) const;

    void addEntry(GraftActor actor, SceneEntry entry);
    /// For an edit of an entry, a resource or a layer. An edit that is left out changes nothing.
    std::optional<Omission> apply(const Edit& edit);
    /// Whether the edit writes or switches a component that a hook has added to an entry's actor.
    bool isOfAddedComponent(const Edit& edit) const;

    /// Turns handles into ids or names. Call it before the accessors below.
    void finish();
    const host::Value& root() const { return root_; }
    /// For loading, not for a file. An unchanged text keeps its lines, for messages.
    std::string text() const;
    bool hasChanged() const { return changed_; }
    /// Why the text may not give what Edit has, or not load at all.
    const std::vector<std::string>& problems() const { return problems_; }
    /// The actors of the scene's entries, and their descendants.
    const std::vector<GraftActor>& actors() const { return entries_.roots(); }
    const std::vector<host::SceneChild>& children() const { return children_; }

private:
    /// Call these before an entry takes a name, and after it has lost its id or name.
    void makeRoomForName(const std::string& name);
    void noteLostNames(GraftActor actor, const host::Value& entry,
                       const std::vector<std::pair<std::string, GraftActor>>& paths);
    /// A named child with no archetype would override a prefab's child of that name.
    void keepFromOverriding(SceneEntry& entry) const;
    void rename(GraftActor actor, const std::string& name);
    void setLayer(const Edit& edit);
    void removeEntry(GraftActor actor);
    void setListed(host::Value& entry, std::string_view key, const std::string& type,
                   bool listed) const;
    std::optional<Omission> write(host::Value& owner, std::string_view section,
                                  const Edit& edit) const;
    bool removeComponent(host::Value& entry, const Edit& edit) const;
    /// Before the component goes: takes the fields that have moved from it or to it out of their
    /// former places, and gives them to the components that stay.
    void resolveMovedFields(host::Value& entry, const std::string& removed) const;
    /// In a prefab, the names that its own actors have come before those of the scene.
    using OwnNames = std::set<std::string, std::less<>>;
    void writeReferences(host::Value& owner, std::string_view section, const OwnNames& own = {});
    void finishPrefab(host::Value& entry, OwnNames own);
    /// Binds the references by which an entry has meant a child from its prefab, if an actor of the
    /// scene has taken that name.
    void bindTakenNames(GraftActor actor);
    void checkPrefabOf(const host::Value& entry);
    host::Value referenceTo(GraftActor target, const OwnNames& own, bool beginsPath = false);

    host::Survey survey_;
    host::Survey::SceneInfo scene_;
    std::shared_ptr<const PrefabTexts> prefabs_;
    host::Value root_;
    SceneEntries entries_;
    std::vector<host::SceneChild> children_;
    /// The ids and names of the old text that no longer lead to their actors.
    ActorNames staleNames_;
    /// The names that entries have got, and that none had.
    std::set<std::string> takenNames_;
    std::vector<std::string> problems_;
    bool changed_ = false;
};

}  // namespace graft::tools
