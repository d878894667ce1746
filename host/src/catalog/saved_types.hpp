#pragma once

#include "catalog/catalog.hpp"

#include <span>

namespace graft::host {

/// Finds a catalog's entries for the types and archetypes of a save or a scene, through renames.
/// Missing entries are added as parked. The destructor removes them again, unless `keep` was
/// called.
class SavedTypes {
public:
    explicit SavedTypes(Catalog& catalog)
        : catalog_(&catalog),
          typeCount_(catalog.types_.size()),
          archetypeCount_(catalog.archetypes_.size()) {}
    SavedTypes(const SavedTypes&) = delete;
    SavedTypes& operator=(const SavedTypes&) = delete;
    ~SavedTypes();

    /// Each gives a different index for each of `stored`, which are parked entries.
    Result<std::vector<TypeIndex>> findOrAdd(std::span<const TypeEntry> stored);
    Result<std::vector<ArchetypeIndex>> findOrAdd(std::span<const ArchetypeEntry> stored);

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
