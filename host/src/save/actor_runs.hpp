// The actors of a snapshot. A block of records that differ only in rows is saved as its first.
#pragma once

#include "save/save_reader.hpp"
#include "save/value_arrays.hpp"
#include "value/bytes.hpp"

namespace graft::host {

/// Writes the actors' records, their names, and which components are attached to them.
void writeActors(SaveWriter& writer, std::string& out, Padding padding);
/// Sets `padding` to what the actors were written with.
Status readActors(SaveReader& reader, ByteReader& bytes, Padding& padding);

}  // namespace graft::host
