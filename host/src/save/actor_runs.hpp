// The actors of a snapshot. A block of records that differ only in rows is saved as its first.
#pragma once

#include "save/save_reader.hpp"
#include "save/value_arrays.hpp"
#include "value/bytes.hpp"

namespace graft::host {

/// Writes the actors' records, their names, and which components are attached to them.
void writeActors(SaveWriter& writer, std::string& out);
Status readActors(SaveReader& reader, ByteReader& bytes);

}  // namespace graft::host
