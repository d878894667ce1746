// What a set of plugins has described, and who owns each part.
#pragma once

#include "catalog/description.hpp"
#include "catalog/index_set.hpp"
#include "catalog/name_fingerprint.hpp"
#include "catalog/quick_index.hpp"
#include "types/prototype.hpp"

#include <boost/container/flat_map.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graft::host {

/// A type or archetype keeps its index for the life of the Runtime, through renames and while it is
/// parked. So a World's storage needs no renumbering when the catalog is replaced.
using TypeIndex = std::uint16_t;
using ArchetypeIndex = std::uint16_t;
/// A plugin's place in the load order of one catalog.
using PluginRank = std::uint16_t;

inline constexpr TypeIndex noType = 0xffff;
inline constexpr PluginRank noPlugin = 0xffff;
/// The archetype of actors that have none. It declares no components.
inline constexpr ArchetypeIndex emptyArchetype = 0;

/// A sibling of a tick hook, or a term of a query.
struct Term {
    TypeIndex type = noType;
    GraftNeed need = GRAFT_NEED_REQUIRED;
};

struct TypeEntry {
    /// False for all roles while it is parked.
    bool is(Role role) const {
        if (role == Role::message || role == Role::resource) {
            return role == Role::message ? message : resource;
        }
        return behaviour != nullptr && behaviour->role == role;
    }

    /// A bit for each Role.
    std::uint8_t roles() const;

    bool wasNamed(std::string_view former) const {
        return prototype && std::ranges::count(prototype->type().formerNames, former) > 0;
    }
    bool isAlias() const { return false; }

    std::string name;
    GraftId id = 0;
    /// Whose code handles the values. Without an owner the type is parked.
    PluginRank owner = noPlugin;
    /// In parked form while the type is parked. Null if no plugin has ever declared it.
    PrototypePtr prototype;
    /// Null unless it is a component, a script or a swarm, and has an owner.
    const Behaviour* behaviour = nullptr;
    bool message = false;
    bool resource = false;
    /// It is parked because a build left it out, and not because its plugin was unloaded.
    bool removed = false;
    /// By tick hook.
    std::array<std::vector<Term>, tickHookCount> siblings;
    std::vector<TypeIndex> requirements;
    /// It is among the requirements of some type.
    bool required = false;
    /// The builds that touch its values, in load order.
    std::vector<const Description*> users;
};

struct ArchetypeEntry {
    struct Component {
        TypeIndex type = noType;
        /// Null while the type or the archetype is parked.
        PrototypePtr prototype;
    };

    bool declares(TypeIndex type) const {
        return std::ranges::find(components, type, &Component::type) != components.end();
    }
    bool wasNamed(std::string_view former) const {
        return std::ranges::count(formerNames, former) > 0;
    }
    bool isAlias() const { return successor.has_value(); }

    std::string name;
    std::vector<std::string> formerNames;
    /// Without an owner it cannot be spawned, but its actors live on.
    PluginRank owner = noPlugin;
    std::vector<Component> components;
    GraftPhase group = GRAFT_PHASE_PRE_PHYSICS;
    /// Set if a rename that was declared late has made this entry an alias of the successor. Its
    /// other members are then copies of the successor's.
    std::optional<ArchetypeIndex> successor;
};

struct SystemEntry {
    const SystemDescription* description = nullptr;
    PluginRank owner = noPlugin;
    TypeIndex state = noType;
};

struct ServiceEntry {
    const ServiceDescription* description = nullptr;
    PluginRank owner = noPlugin;
};

struct PluginEntry {
    struct Declared {
        /// Otherwise the plugin only uses the type.
        bool hasRole() const { return behaviour != nullptr || message || resource; }

        TypeIndex index = noType;
        /// In the description's `uses`.
        std::uint16_t place = 0;
        /// As in TypeEntry, but only what this plugin says.
        bool message = false;
        bool resource = false;
        bool required = false;
        const Behaviour* behaviour = nullptr;
        /// As this plugin was compiled.
        const Type* layout = nullptr;
    };

    /// What can be done with a declared type for as long as this catalog is the current one.
    struct Usable {
        bool is(Role role) const { return (roles >> static_cast<unsigned>(role) & 1U) != 0; }

        TypeIndex index = noType;
        /// A bit for each Role.
        std::uint8_t roles = 0;
    };

    const Description* description = nullptr;
    boost::container::flat_map<GraftId, Declared> declared;
    /// The types of `declared`, for quick lookup.
    QuickIndex<Usable> usable{};
    /// In the order of its description.
    std::vector<ArchetypeIndex> archetypes{};
    /// What its behaviours have: hooks, and a bit for each GraftPhase.
    Hooks hooks{};
    unsigned groups = 0;
};

/// A reload links a copy of the running Catalog, and swaps it in. After linking, only SavedTypes
/// adds to it.
class Catalog {
public:
    /// A rename that was declared after the new name came into use. The values of `from` are
    /// parked.
    struct LateRename {
        TypeIndex from;
        TypeIndex to;
    };

    /// Where linking has written. All else is as in the catalog before, down to the addresses of
    /// the prototypes.
    struct Changes {
        /// Both are sorted once linking has succeeded. They include the new entries.
        IndexSet types;
        IndexSet archetypes;
        std::vector<GraftId> services;
        std::vector<const Description*> plugins;
        /// The builds that only the catalog before has, by their ranks there.
        std::vector<PluginRank> leaving;
        bool spawnable = false;
    };

    /// The limit for types, and for archetypes.
    static constexpr std::size_t mostEntries = 0xfff0;

    Catalog() : archetypes_(1) {}

    const Changes& changes() const { return changes_; }
    /// Becomes equal to `source`, for the next link. The two may differ only by `changes`, and by
    /// entries at their ends. If it throws, the catalog is of no more use.
    void copyChanges(const Catalog& source, const Changes& changes);

    const std::vector<PluginEntry>& plugins() const { return plugins_; }
    bool hasPlugin(std::string_view name) const;
    const std::vector<TypeEntry>& types() const { return types_; }
    const TypeEntry& type(TypeIndex index) const { return types_[index]; }
    const std::vector<ArchetypeEntry>& archetypes() const { return archetypes_; }
    const ArchetypeEntry& archetype(ArchetypeIndex index) const { return archetypes_[index]; }

    /// The late renames that are new with this catalog.
    const std::vector<LateRename>& lateRenames() const { return lateRenames_; }
    /// Whether some archetype is in another group than the default.
    bool groupsVary() const { return groupsVary_; }
    /// Whether something might have that tick hook. `group` matters for `update` alone.
    bool mayTick(Hook hook, GraftPhase group) const {
        return hooksInUse_[indexOf(hook)] &&
               (hook != Hook::update || (groupsInUse_ >> group & 1U) != 0);
    }
    /// In the order of a frame.
    const std::vector<SystemEntry>& systems() const { return systems_; }
    /// Null if there is none.
    const ServiceEntry* findService(GraftId id) const;

    /// These find parked entries too.
    std::optional<TypeIndex> findType(GraftId id) const;
    std::optional<TypeIndex> findType(std::string_view name) const;
    std::optional<ArchetypeIndex> findArchetype(std::string_view name) const;

    /// The defaults of a type that is not parked: the archetype's, or else its own.
    const Prototype& prototypeIn(ArchetypeIndex archetype, TypeIndex type) const;

    /// These find what a loaded plugin declares under that name, or with it as a former name.
    std::optional<TypeIndex> findRenamedType(std::string_view name) const;

    /// What a save needs to know of this catalog. It points into no build, and so outlasts them.
    Catalog outline() const;
    std::optional<ArchetypeIndex> findRenamedArchetype(std::string_view name) const;

    /// These find only what can be used now, and otherwise say why not.
    Result<TypeIndex> usable(Role role, std::string_view name) const;
    Result<ArchetypeIndex> spawnable(std::string_view name) const;

    /// A fast path for `spawnable`. It may miss an archetype, and gives no reason.
    std::optional<ArchetypeIndex> findSpawnable(std::string_view name) const {
        const NameFingerprint fingerprint(name);
        const Spawnable& found = spawnable_[fingerprint.hash()];
        const bool same = found.fingerprint == fingerprint &&
                          (fingerprint.isWhole() || archetypes_[found.index].name == name);
        return same && found.index != emptyArchetype ? std::optional(found.index) : std::nullopt;
    }

private:
    friend class SavedTypes;
    friend class Linker;
    friend class Renames;
    friend class Withdrawal;

    struct Spawnable {
        NameFingerprint fingerprint;
        ArchetypeIndex index = emptyArchetype;
    };

    struct NameHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    TypeEntry& editType(TypeIndex index) {
        changes_.types.add(index);
        return types_[index];
    }
    ArchetypeEntry& editArchetype(ArchetypeIndex index) {
        changes_.archetypes.add(index);
        return archetypes_[index];
    }

    /// After linking, these bring the indexes and flags that speed up lookups up to date.
    void listRenamedTypes();
    void indexUsable(PluginRank rank);
    void indexSpawnable(const Catalog& previous);
    void noteHooksAndGroups();
    void noteGroup(GraftPhase ofArchetype) {
        groupsVary_ = groupsVary_ || ofArchetype != GRAFT_PHASE_PRE_PHYSICS;
        groupsInUse_ |= 1U << ofArchetype;
    }

    std::vector<PluginEntry> plugins_;
    std::vector<TypeEntry> types_;
    std::vector<ArchetypeEntry> archetypes_;
    std::vector<SystemEntry> systems_;
    std::vector<LateRename> lateRenames_;
    Changes changes_;
    std::unordered_map<GraftId, ServiceEntry> services_;
    bool groupsVary_ = false;
    Hooks hooksInUse_;
    /// A bit for each GraftPhase.
    unsigned groupsInUse_ = 1U << GRAFT_PHASE_PRE_PHYSICS;
    std::unordered_map<GraftId, TypeIndex> typesById_;
    std::unordered_map<std::string, ArchetypeIndex, NameHash, std::equal_to<>> archetypesByName_;
    /// The types that have an owner and a former name, sorted.
    std::vector<TypeIndex> renamedTypes_;
    QuickIndex<Spawnable> spawnable_;
};

}  // namespace graft::host
