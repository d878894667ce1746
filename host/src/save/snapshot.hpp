// A save as bytes. See docs/save-formats.md.
#pragma once

#include "save/save_reader.hpp"
#include "save/value_arrays.hpp"

namespace graft::host {

/// Gives a snapshot's content. It fails only if a plugin's code does.
Result<std::string> writeSnapshot(const Storage& storage, const StateKinds& kinds);

Status readSnapshot(SaveReader& reader, std::string_view content, std::string_view source);

}  // namespace graft::host
