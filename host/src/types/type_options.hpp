// What plugins say of a type beyond its layout: former names, moves, tunable fields and notes.
#pragma once

#include "types/type.hpp"

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::host {

/// For the type itself if `field` is empty. For a struct, `field` and `former` may be paths.
Status addFormerName(Type& type, std::string_view field, std::string_view former);

/// For a field that has moved from another component.
Status addFormerPlace(Type& type, std::string_view field, std::string_view component,
                      std::string_view former);

Status markTunable(Type& type, std::string_view field);

/// What `notes` leaves empty stays as it is.
Status addNotes(Type& type, std::string_view field, const FieldNotes& notes);

/// Whether the type, or an enum among its fields, has options. Nested structs do not count.
bool hasOptions(const Type& type);

/// For two structs of one layout: a copy of `type` that also has the options of `other`. It is
/// `type` itself if they add nothing.
Result<TypePtr> withOptionsOf(const TypePtr& type, const Type& other);

}  // namespace graft::host
