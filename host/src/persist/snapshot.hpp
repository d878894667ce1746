// A save as bytes, which is also what a checkpoint is. See docs/save-formats.md.
#pragma once

#include "persist/save_reader.hpp"
#include "persist/value_arrays.hpp"

namespace graft::host {

/// Overwrites `content`, whose capacity it uses. It fails only if a plugin's code does.
Status writeSnapshot(Dispatcher& world, Padding padding, std::string& content);

Status readSnapshot(SaveReader& reader, std::string_view content, std::string_view source);

}  // namespace graft::host
