// The objects behind polymorphic pointers. Each subclass has the code of the plugin that added it.
#pragma once

#include "types/type.hpp"

#include <optional>

namespace graft::host {

struct FoundObject {
    /// Beyond the family's alternatives if the pointer is empty, or no plugin has added the class.
    std::size_t slot = 0;
    void* address = nullptr;
};

/// It gives nothing if the plugin's code crashes.
std::optional<FoundObject> findObject(const Type& family, const void* pointer);

bool emplaceObject(const Type& family, void* pointer, std::size_t slot);

/// For a polymorphic pointer that is not empty: an error unless its object is of a known class.
Status checkObject(const Type& type, const void* pointer);

/// The name of the family of a base, such as "any<game.Ability>".
std::string familyName(std::string_view base);

}  // namespace graft::host
