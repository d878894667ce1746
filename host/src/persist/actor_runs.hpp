// The actors of a snapshot, in runs of those that differ only in their index and row.
#pragma once

#include "persist/bytes.hpp"
#include "persist/save_reader.hpp"
#include "persist/save_writer.hpp"

namespace graft::host {

/// Their records, their names, and which components are attached to them.
void writeActors(SaveWriter& writer, std::string& out);
Status readActors(SaveReader& reader, ByteReader& bytes);

}  // namespace graft::host
