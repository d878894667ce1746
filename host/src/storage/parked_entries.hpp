// What scenes say of types and archetypes whose plugin is absent. There is no layout for it, so it
// is kept as the scene's own JSON.
#pragma once

#include "storage/actor_records.hpp"
#include "types/actor_references.hpp"

#include <graft/host/value.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// What one entry or prefab gives for one type.
struct SceneFragment {
    bool operator==(const SceneFragment&) const = default;

    std::string json;
    /// The strings in it that name an actor of its scene. Only the type knows which are references.
    std::map<std::string, GraftActor, std::less<>> references{};
};

/// `actorNamed` gives the actor that a string of `content` names, or zero.
SceneFragment makeFragment(const Value& content,
                           const std::function<GraftActor(std::string_view)>& actorNamed);

/// All that a scene says of one component or resource.
struct Authored {
    bool operator==(const Authored&) const = default;

    /// Each is written over the one before.
    std::vector<SceneFragment> fragments{};
    bool disabled = false;
    bool without = false;
};

struct ParkedPart {
    /// Whether the World has no other value for it.
    bool isOnlyCopy() const { return !applied && !wanted.fragments.empty(); }

    std::string type;
    Authored wanted{};
    /// What the stored value was made from, if there is one. Only the difference is still due.
    std::optional<Authored> applied{};
};

using ParkedParts = std::vector<ParkedPart>;

/// The part of that type, which is added if there is none.
ParkedPart& ensurePart(ParkedParts& parts, std::string_view type);
/// Null if there is none.
const ParkedPart* findPart(const ParkedParts& parts, std::string_view type);

/// Replaces the actors that the parts refer to.
void mapActors(ParkedParts& parts, const ActorMapping& mapping);

class Prefabs;

/// The parked parts of a World's actors and resources. It also saves the prefabs' parked parts.
class ParkedEntries : public StateKind {
public:
    struct Entry {
        ParkedParts parts{};
        /// The scene's entry, for `awake`. Empty if the actor has none.
        std::string json{};
        /// The actor was made while its archetype was absent, so it lacks the archetype's presets.
        bool lacksArchetype = false;
    };

    ParkedEntries(const ActorRecords& records, Prefabs& prefabs)
        : records_(&records), prefabs_(&prefabs) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    /// Null if the actor has none.
    const Entry* of(GraftActor actor) const;
    Entry& ensure(GraftActor actor);
    void forget(GraftActor actor) { entries_.erase(actor); }
    /// Gives a clone the parts of its original.
    void copy(GraftActor original, GraftActor clone);

    /// The actors that exist and have an entry, in the order of their handles.
    std::vector<GraftActor> actors() const;

    /// In the order in which scenes gave them, so a type may be there twice.
    ParkedParts& resources() { return resources_; }
    const ParkedParts& resources() const { return resources_; }

private:
    const ActorRecords* records_;
    Prefabs* prefabs_;
    /// Destroying an actor costs nothing here: its entry is swept out when the map has doubled.
    std::map<GraftActor, Entry> entries_;
    std::size_t sweepAt_ = 0;
    ParkedParts resources_;
};

}  // namespace graft::host
