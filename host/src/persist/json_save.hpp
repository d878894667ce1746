// A save as text. See docs/save-formats.md.
#pragma once

#include "persist/save_reader.hpp"

namespace graft::host {

/// It fails only if a plugin's code does.
Result<std::string> writeJsonSave(Dispatcher& world);

Status readJsonSave(SaveReader& reader, std::string_view text, std::string_view source);

}  // namespace graft::host
