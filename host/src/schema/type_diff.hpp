#pragma once

#include "schema/prototype.hpp"

#include <graft/host/report.hpp>

#include <vector>

namespace graft::host {

/// What a migration between the two does to each field, those of nested structs included.
std::vector<Report::FieldChange> diffFields(const Prototype& from, const Prototype& to);

}  // namespace graft::host
