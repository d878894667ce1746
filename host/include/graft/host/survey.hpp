#pragma once
#include <graft/hide_macros.h>

#include <graft/host/scene_child.hpp>
#include <graft/host/schema.hpp>
#include <graft/host/world.hpp>
#include <graft/query.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

class ActorRoster;

/// What an editor or a renderer wants to know of a World, with no plugin's types. It changes
/// nothing. Use it between frames; the texts that it gives last until the World next changes.
class Survey {
public:
    struct ActorInfo {
        std::string_view name;
        /// Or its prefab. Empty if it has neither.
        std::string_view archetype;
        std::string_view layer;
        bool active = false;
        bool live = false;
        /// The actor that its `core.Parent` names, or zero.
        GraftActor parent = 0;
    };

    struct LayerInfo {
        /// Empty for the default layer.
        std::string name;
        bool presented = true;
        std::size_t actors = 0;
    };

    struct SceneInfo {
        std::string source;
        /// Empty unless it came from a file.
        std::filesystem::path file;
        /// What the World has last applied of it. Null if it came with a save.
        std::shared_ptr<const std::string> text;
        /// By its entries. They may be gone.
        std::vector<GraftActor> actors;
        /// Their descendants, each after its parent.
        std::vector<SceneChild> children{};
        /// What the file has, if the World has returned to a bookmark. Otherwise null.
        std::shared_ptr<const std::string> onDisk{};
    };

    /// What loaded plugins declare, each sorted by name. Prefabs count as archetypes.
    struct Names {
        std::vector<std::string> archetypes;
        std::vector<std::string> components;
        std::vector<std::string> resources;
        std::vector<std::string> swarms;
    };

    struct ParkedData {
        std::string type;
        /// Empty for a whole component or script.
        std::string field;
        Value value;
    };

    /// A field that a scene still gives under the component that had it before a move.
    struct MovedField {
        std::string formerType;
        std::vector<std::string> formerPath;
        std::string type;
        std::vector<std::string> path;
        Value value;
    };

    /// A number, a boolean or an enum that lies in a type, or in the structs in it.
    struct Quantity {
        std::string_view type;
        std::string_view path;
    };

    struct Samples {
        /// Empty for a swarm.
        std::vector<GraftActor> actors;
        /// Row by row, one for each quantity. NaN where there is no such component or field.
        std::vector<float> numbers;
    };

    /// Remembers which living actors of one World had a component when it was last updated.
    class Roster {
    public:
        Roster();
        Roster(Roster&& other) noexcept;
        Roster& operator=(Roster&& other) noexcept;
        ~Roster();

        /// What the latest update found, in no particular order. An actor that came and went in
        /// between is in neither.
        std::span<const GraftActor> added() const;
        std::span<const GraftActor> removed() const;

    private:
        friend class Survey;
        std::unique_ptr<ActorRoster> kept_;
    };

    explicit Survey(const World& world) : world_(&world) {}

    /// The living actors whose name, archetype or handle contains `text`, whatever the case of its
    /// ASCII letters, by their indices.
    std::vector<GraftActor> search(std::string_view text = {},
                                   std::optional<std::string_view> layer = {}) const;
    /// Fails for an actor that is gone.
    Result<ActorInfo> describe(GraftActor actor) const;
    /// What it keeps for types and fields that no loaded plugin declares.
    std::vector<ParkedData> parkedOn(GraftActor actor) const;

    /// All that have been named, with how many actors each has.
    std::vector<LayerInfo> layers() const;
    /// In the order of their loading.
    std::vector<SceneInfo> scenes() const;
    /// Their texts alone, which is cheap. An edit of a scene gives it another pointer.
    std::vector<std::shared_ptr<const std::string>> sceneTexts() const;

    /// The value that an actor would begin with, before any hook, if `scene` had that `entry`; or
    /// for a resource, that of an entry with it as a component. `change` is written at `path`.
    /// For a member of a tree, the entry has no "children", and `actor` says whose it is.
    Result<Value> authoredValue(const SceneInfo& scene, const Value& entry, std::string_view type,
                                std::string_view path, const Value& change,
                                GraftActor actor = 0) const;
    /// The "components" of an entry for an actor that has none. They have the fields that differ
    /// from its archetype's or prefab's, but none of a component whose `awake` or `start` may have
    /// derived them.
    Value componentsFor(GraftActor actor) const;
    /// What a scene would know of the actor, if a prefab has made it as a child.
    std::optional<SceneChild> asPrefabChild(GraftActor actor) const;
    /// The keys of the children that a prefab, or such a child, gives its actors.
    std::vector<std::string> childKeysOf(std::string_view prefab) const;
    /// The names that such a child has as "disabled" or as "without".
    Value::List switchesOf(std::string_view child, std::string_view key) const;
    /// The moved fields that the "components" of an entry still name.
    std::vector<MovedField> movedFieldsIn(const Value& components) const;

    Names names() const;
    /// A prefab lasts as long as the World, so it may be one that no scene defines any more.
    bool isPrefab(std::string_view name) const;
    /// The components that an archetype or a prefab gives its actors.
    std::vector<std::string> componentsOf(std::string_view archetype) const;
    /// The name that a type has now. `type` may be a former name.
    std::string_view presentName(std::string_view type) const;
    /// The schema of a component, script, swarm, resource or message.
    Result<Schema> schemaOf(std::string_view type) const;

    /// Reads many values at once, into memory that it reuses. The rows are those of the swarm
    /// `type`, or the actors on which the component `type` runs; none if it is neither. With
    /// `changedSince` it leaves out the actors for which those components have certainly not
    /// changed.
    void sample(std::string_view type, std::span<const Quantity> quantities, Samples& into,
                Moment changedSince = {}) const;

    /// The present moment, for a later question about what has changed.
    Moment now() const;
    /// The living actors whose component `type` may have been written since the moment, or that
    /// have been created or switched, or have gained or lost any component. It misses none, but
    /// also has their neighbours.
    std::vector<GraftActor> changedSince(std::string_view type, Moment moment) const;
    /// Finds the actors that have gained or lost the component `type` since the roster's last
    /// update.
    void update(Roster& roster, std::string_view type) const;

private:
    const World* world_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
