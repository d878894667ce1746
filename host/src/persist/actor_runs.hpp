// The actors of a snapshot. A block of those that differ only in their rows is written as its
// first.
#pragma once

#include "persist/bytes.hpp"
#include "persist/save_reader.hpp"
#include "persist/value_arrays.hpp"

namespace graft::host {

/// Their records, their names, and which components are attached to them.
void writeActors(SaveWriter& writer, std::string& out, Padding padding);
Status readActors(SaveReader& reader, ByteReader& bytes);

}  // namespace graft::host
