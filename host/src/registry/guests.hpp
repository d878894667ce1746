#pragma once

#include "registry/catalog.hpp"

#include <span>

namespace graft::host {

/// Finds a catalog's entries for the types and archetypes of a save or a scene, through renames.
/// Those that it lacks are added as parked ones, and leave again with this object unless they are
/// kept.
class Guests {
public:
    explicit Guests(Catalog& catalog)
        : catalog_(&catalog),
          typeCount_(catalog.types_.size()),
          archetypeCount_(catalog.archetypes_.size()) {}
    Guests(const Guests&) = delete;
    Guests& operator=(const Guests&) = delete;
    ~Guests();

    /// Each gives a different index for each of `stored`, which are parked entries.
    Result<std::vector<TypeIndex>> admit(std::span<const TypeEntry> stored);
    Result<std::vector<ArchetypeIndex>> admit(std::span<const ArchetypeEntry> stored);

    /// The types of the save that have been renamed to another of its types.
    const std::vector<Catalog::LateRename>& lateRenames() const { return lateRenames_; }

    void keep() { kept_ = true; }

private:
    Catalog* catalog_;
    std::size_t typeCount_;
    std::size_t archetypeCount_;
    std::vector<Catalog::LateRename> lateRenames_;
    bool kept_ = false;
};

}  // namespace graft::host
