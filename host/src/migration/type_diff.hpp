#pragma once

#include "types/prototype.hpp"

#include <graft/host/report.hpp>

#include <string>
#include <vector>

namespace graft::host {

/// What a migration between the two does to each field, those of nested structs included. Whether
/// a tunable field takes a new default depends on the place, and is left out.
std::vector<Report::FieldChange> diffFields(const Type& from, const Type& to);

/// The paths of the tunable fields whose defaults differ.
std::vector<std::string> retunedFields(const Prototype& from, const Prototype& to);

}  // namespace graft::host
