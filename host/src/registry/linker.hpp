#pragma once

#include "registry/catalog.hpp"
#include "registry/load_order.hpp"
#include "registry/refusal.hpp"
#include "registry/shared_options.hpp"

#include <memory>

namespace graft::host {

/// Makes the catalog for a set of plugins, checking that they agree with each other. What the
/// previous catalog knew and these plugins do not declare is carried over, parked.
class Linker {
public:
    Linker(const Catalog& previous, Descriptions plugins, Absences absences = Absences::refused);

    Objection link();

    /// After `link` has succeeded.
    std::unique_ptr<Catalog> finish() { return std::move(catalog_); }

private:
    using Pass = Objection (Linker::*)(PluginRank);

    void carryOver();

    Objection nameTypes(PluginRank rank);
    Objection declareTypes(PluginRank rank);
    Objection own(PluginRank rank, const TypePtr& type);
    Objection declare(PluginRank rank, const Behaviour& behaviour);
    Objection checkUses(PluginRank rank);
    Objection checkUse(const Description& plugin, const Type& type) const;
    Objection linkSiblings(PluginRank rank);
    Objection linkArchetypes(PluginRank rank);
    Objection fillArchetype(const Description& plugin, const ArchetypeDescription& archetype,
                            ArchetypeEntry& entry) const;
    Objection checkRole(const Description& plugin, std::string_view user, TypeIndex type,
                        Role role) const;
    Objection linkSystemsAndServices(PluginRank rank);
    void parkTheRest();

    TypeIndex indexOf(const Type& type) const { return *catalog_->findType(type.name); }

    const Catalog* previous_;
    Descriptions plugins_;
    Absences absences_;
    SharedOptions options_;
    std::unique_ptr<Catalog> catalog_;
};

}  // namespace graft::host
