#pragma once

#include <graft/host/survey.hpp>

#include <map>
#include <string>
#include <vector>

namespace graft::tools {

/// What a scene says of one actor, apart from its children.
struct SceneEntry {
    /// It is a child that a prefab brings, and `json` only overrides that.
    bool isInherited() const { return !key.empty(); }

    /// If it is inherited, its "archetype" stands for the prefab's child, and it has no "id".
    host::Value json = host::Value::Object{};
    /// Zero for one of the scene's "actors".
    GraftActor parent = 0;
    std::string key{};
    /// The keys of the children that its prefab has brought.
    std::vector<std::string> childKeys{};
};

/// The entries of a scene by their actors, at any depth.
class SceneEntries {
public:
    /// `root` is the scene's text.
    SceneEntries(const host::Value& root, const host::Survey::SceneInfo& scene);

    bool has(GraftActor actor) const { return entries_.contains(actor); }
    const std::map<GraftActor, SceneEntry>& all() const { return entries_; }
    SceneEntry& at(GraftActor actor) { return entries_.at(actor); }
    const SceneEntry& at(GraftActor actor) const { return entries_.at(actor); }
    /// Those of the scene's "actors".
    const std::vector<GraftActor>& roots() const { return roots_; }
    std::vector<GraftActor> childrenOf(GraftActor actor) const;

    /// Its parent has to be there.
    void add(GraftActor actor, SceneEntry entry);
    /// Its children stay, and become entries of the scene's "actors". Gives false if one of them is
    /// inherited, and so cannot.
    bool remove(GraftActor actor);

    /// How many entries that are not inherited have this "id" or "name".
    std::size_t countWith(std::string_view key, const std::string& text) const;
    /// The actor's inherited descendants, each with its path from the actor, such as "/gun/barrel".
    std::vector<std::pair<std::string, GraftActor>> pathsBelow(GraftActor actor) const;

    /// Puts the entries together again, and lists the children.
    host::Value::List nested(std::vector<host::SceneChild>& children) const;

private:
    /// An item of "children": an actor's entry, or else one that stands for no actor.
    struct Slot {
        GraftActor actor = 0;
        host::Value json{};
    };

    void read(GraftActor actor, SceneEntry entry);
    /// Null for an inherited child that overrides nothing.
    host::Value nest(GraftActor actor, std::vector<host::SceneChild>& children) const;

    std::map<GraftActor, SceneEntry> entries_;
    std::vector<GraftActor> roots_;
    std::map<GraftActor, std::vector<Slot>> slots_;
    /// The text of each entry that overrides a prefab's child.
    std::map<GraftActor, host::Value> overrides_;
};

}  // namespace graft::tools
