#pragma once

#include "catalog/catalog.hpp"
#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"
#include "catalog/shared_options.hpp"

#include <memory>

namespace graft::host {

/// Makes the catalog for a set of plugins, checking that they agree with each other. What the
/// previous catalog knew and these plugins do not declare is carried over, parked.
class Linker {
public:
    Linker(const Catalog& previous, Descriptions plugins, Absences absences = Absences::refused);

    OptionalRefusal link();

    /// After `link` has succeeded.
    std::unique_ptr<Catalog> finish() { return std::move(catalog_); }

private:
    using Pass = OptionalRefusal (Linker::*)(PluginRank);

    void carryOver();

    OptionalRefusal nameTypes(PluginRank rank);
    OptionalRefusal declareTypes(PluginRank rank);
    OptionalRefusal declare(PluginRank rank, const Behaviour& behaviour);
    OptionalRefusal checkUses(PluginRank rank);
    OptionalRefusal linkSiblings(PluginRank rank);
    OptionalRefusal linkArchetypes(PluginRank rank);
    OptionalRefusal fillArchetype(const Description& plugin, const ArchetypeDescription& archetype,
                                  ArchetypeEntry& entry) const;
    OptionalRefusal checkRole(const Description& plugin, std::string_view user, TypeIndex type,
                              Role role) const;
    OptionalRefusal linkSystemsAndServices(PluginRank rank);
    void parkUnownedTypes();

    TypeIndex indexOf(const Type& type) const { return *catalog_->findType(type.name); }

    const Catalog* previous_;
    Descriptions plugins_;
    Absences absences_;
    SharedOptions options_;
    std::unique_ptr<Catalog> catalog_;
};

}  // namespace graft::host
