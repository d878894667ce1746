#pragma once

#include "catalog/catalog.hpp"
#include "catalog/link_scope.hpp"
#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"
#include "catalog/shared_options.hpp"

#include <memory>

namespace graft::host {

/// Makes the catalog for a set of plugins, checking that they agree with each other. What the
/// previous catalog knew and these plugins do not declare is carried over, parked.
///
/// It rewrites only what the builds that arrive or leave have a part in, and `Catalog::changes`
/// lists that. The result is the same as if all plugins were linked anew.
class Linker {
public:
    /// `names` is the index of `previous`. `copy` is equal to `previous`, and becomes the new
    /// catalog.
    Linker(const Catalog& previous, const NameIndex& names, std::unique_ptr<Catalog> copy,
           Descriptions plugins, Absences absences = Absences::refused);

    OptionalRefusal link();

    /// After a refusal the catalog is half linked, and good only for `Catalog::copyChanges`.
    std::unique_ptr<Catalog> finish() { return std::move(catalog_); }

private:
    using Pass = OptionalRefusal (Linker::*)(PluginRank);
    using Declared = PluginEntry::Declared;

    /// What a plugin has to do with the types that are declared anew.
    struct Involvement {
        /// Those that it uses or declares. Its behaviours come last, in their order.
        std::vector<const Declared*> types;
        /// One of them can be used for other things than before.
        bool meetsOtherRoles = false;
    };

    OptionalRefusal prepare();
    OptionalRefusal forEachPlugin(std::initializer_list<Pass> passes);

    OptionalRefusal nameTypes(PluginRank rank);
    void noteRoles(PluginEntry& plugin);
    void clearRedeclared();
    OptionalRefusal declareTypes(PluginRank rank);
    Result<PrototypePtr> prototypeFor(PluginRank owner, const Declared& type);
    OptionalRefusal declare(PluginRank rank, const Behaviour& behaviour, TypeEntry& entry) const;
    void findOtherRoles();
    OptionalRefusal checkUses(PluginRank rank);
    OptionalRefusal checkUse(PluginRank rank, TypeIndex type);
    OptionalRefusal linkSiblings(PluginRank rank);
    OptionalRefusal checkSiblings(const Description& plugin) const;
    OptionalRefusal linkArchetypes(PluginRank rank);
    OptionalRefusal refillArchetypes(PluginRank rank);
    OptionalRefusal fillArchetype(PluginRank rank, const ArchetypeDescription& archetype,
                                  ArchetypeEntry& entry) const;
    OptionalRefusal checkMembers(const Description& plugin, const ArchetypeEntry& entry) const;
    OptionalRefusal checkRole(const Description& plugin, std::string_view user, TypeIndex type,
                              Role role) const;
    OptionalRefusal linkServices(PluginRank rank);
    OptionalRefusal linkSystems();
    void finishTypes();

    /// Whether an archetype that lists the type has to be filled and checked again.
    bool isRenewed(TypeIndex type) const;
    const Declared& declaredBy(const Description* user, const TypeEntry& type) const {
        return catalog_->plugins_[scope_->rankOf(user)].declared.at(type.id);
    }
    TypeIndex indexOf(const Type& type) const { return *catalog_->findType(type.name); }
    const DependencyClosure& dependencies();

    const Catalog* previous_;
    const NameIndex* names_;
    Descriptions plugins_;
    Absences absences_;
    SharedOptions options_;
    std::unique_ptr<Catalog> catalog_;
    std::optional<LinkScope> scope_;
    std::optional<DependencyClosure> dependencies_;
    /// The types that a withdrawn or relinked plugin declares.
    IndexSet redeclared_;
    /// By rank.
    std::vector<Involvement> involvements_;
};

}  // namespace graft::host
