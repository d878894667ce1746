#pragma once

#include "storage/parked_entries.hpp"
#include "storage/storage.hpp"
#include "storage/tree_member.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace graft::host {

/// Whether no loaded plugin declares the archetype.
inline bool isParked(const Catalog& catalog, ArchetypeIndex archetype) {
    return archetype != emptyArchetype && catalog.archetype(archetype).owner == noPlugin;
}

/// A World's prefabs: archetypes with values, under names of their own. A prefab lasts as long as
/// the World, and stays at its address when it is defined again.
class Prefabs : public StateKind {
public:
    /// The top-level fields that a scene has given. The others follow the code's defaults.
    struct Given {
        /// Adds the fields that an object of a scene spells out.
        void addKeys(const Type& type, const Value& content);
        void add(const std::string& field);
        /// Adds the other names that the type knows for its fields. The earlier names stay, for a
        /// build that takes a rename or a move back.
        void followRenames(const Type& type);

        bool all = false;
        std::vector<std::string> fields{};
    };

    struct Part {
        ValueKey value;
        Given given;
    };

    /// Stands for a prefab in what a checkpoint copies. Zero is none.
    using Number = std::uint32_t;

    struct Prefab {
        /// Null if there is none.
        Part* findPart(TypeIndex type);
        /// Whether an instance is more than one actor, or may refer to itself.
        bool isTree() const { return !descendants.empty() || (!isChild() && !member.id.empty()); }
        bool isChild() const { return !member.key.empty(); }

        std::string_view name;
        ArchetypeIndex archetype = emptyArchetype;
        std::vector<Part> parts{};
        /// The parts of absent types. All parts, if it was defined while its archetype was absent.
        ParkedParts parked{};
        Number number = 0;
        TreeMember member{};
        /// For a root: the other members of its tree.
        std::vector<Number> descendants{};
    };

    /// What a name stands for where an archetype is expected.
    struct Resolved {
        ArchetypeIndex archetype = emptyArchetype;
        const Prefab* prefab = nullptr;
    };

    explicit Prefabs(Storage& storage)
        : storage_(&storage), parkedEntries_(storage.actors(), *this) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void noteCopiedBack() override;
    void forEachValue(const ValueVisitor& visit) override;
    /// Gives the fields that no scene has set their new defaults.
    void noteNewTypes() override;
    /// A prefab that has been given a value under the type's new name keeps that value.
    void reclaim(Reclaimer& reclaimer) override;

    /// Write and read what a pool or a player is made from.
    static Value write(StateWriter& writer, Resolved kind);
    Resolved read(StateReader& reader, Node saved) const;

    const std::map<std::string, Prefab, std::less<>>& all() const { return prefabs_; }

    /// Null if there is none, or if a plugin has since declared an archetype of that name.
    const Prefab* find(std::string_view name) const;

    /// Fails, with the reason, unless the name can be spawned now.
    Result<Resolved> resolve(std::string_view name) const;

    /// Adds the prefab, or empties it and its former descendants if it exists.
    Prefab& define(std::string_view name, ArchetypeIndex archetype);

    /// Adds a copy of the value to its parts.
    Status give(Prefab& prefab, TypeIndex type, const void* value, const Given& given);

    /// The prefab's value of a component, in which `field` counts as given from now on. If it has
    /// none but its archetype has the component, it gets the default. Otherwise this tests false.
    Cell ensureGiven(Prefab& prefab, TypeIndex type, const std::string& field);

    template <class Visitor>
    void forEach(Visitor visit) {
        for (auto& [name, prefab] : prefabs_) {
            visit(prefab);
        }
    }

    void tag(GraftActor actor, const Prefab* prefab);
    /// The prefab that an actor was made from, or null.
    const Prefab* of(GraftActor actor) const {
        const std::uint32_t index = indexOf(actor);
        return index < tags_.size() && tags_[index].generation == generationOf(actor)
                   ? numbered(tags_[index].prefab)
                   : nullptr;
    }
    /// The name of the actor's prefab, or else of its archetype. For a prefab's child, it is what
    /// the child's entry names.
    std::string_view kindOf(GraftActor actor) const;
    const Prefab* numbered(Number number) const { return numbered_[number]; }
    static Number numberOf(const Prefab* prefab) { return prefab != nullptr ? prefab->number : 0; }

    /// What scenes and prefabs have given to actors and resources for absent plugins.
    ParkedEntries& parkedEntries() { return parkedEntries_; }
    const ParkedEntries& parkedEntries() const { return parkedEntries_; }
    /// Whether the part's type or the prefab's archetype has been parked since it was defined.
    bool isOutOfUse(const Prefab& prefab, const Part& part) const {
        return !storage_->catalog().type(part.value.type).is(Role::component) ||
               isParked(storage_->catalog(), prefab.archetype);
    }
    /// Its parked parts, and the given fields of the parts that are out of use.
    ParkedParts parkedPartsOf(const Prefab& prefab) const;
    /// Gives `parkedPartsOf(prefab)` to a new instance.
    void copyParkedTo(const Prefab& prefab, GraftActor instance) {
        if (!prefab.parked.empty() || std::ranges::any_of(prefab.parts, [&](const Part& part) {
                return isOutOfUse(prefab, part);
            })) {
            parkedEntries_.ensure(instance).parts = parkedPartsOf(prefab);
        }
    }
    /// The name of the type of each parked part, and of the archetype of each actor that lacks it.
    std::vector<std::string_view> listParked() const;
    void purgeParked(std::string_view name);

private:
    struct Tag {
        std::uint32_t generation = 0;
        Number prefab = 0;
    };

    void restoreTrees(Node list);
    void refresh(ArchetypeIndex archetype, Part& part);

    Storage* storage_;
    ParkedEntries parkedEntries_;
    std::map<std::string, Prefab, std::less<>> prefabs_;
    std::vector<const Prefab*> numbered_{nullptr};
    /// By the actor's index.
    std::vector<Tag> tags_;
};

}  // namespace graft::host
