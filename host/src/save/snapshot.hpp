// A save as bytes, which is also what a checkpoint is. See docs/save-formats.md.
#pragma once

#include "save/save_reader.hpp"
#include "save/value_arrays.hpp"

namespace graft::host {

/// Overwrites `content`, whose capacity it uses. It fails only if a plugin's code does.
Status writeSnapshot(const Storage& storage, const StateKinds& kinds, Padding padding,
                     std::string& content);

Status readSnapshot(SaveReader& reader, std::string_view content, std::string_view source);

}  // namespace graft::host
