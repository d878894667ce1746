// A save as text. See docs/save-formats.md.
#pragma once

#include "save/save_reader.hpp"
#include "save/save_writer.hpp"

#include <functional>

namespace graft::host {

/// Gives `take` one actor at a time, as a JSON save holds it.
void describeActors(SaveWriter& writer, const std::function<void(Value)>& take);

/// It fails only if a plugin's code fails, or if the text is too large.
Result<std::string> writeJsonSave(const Storage& storage, const StateKinds& kinds);

Status readJsonSave(SaveReader& reader, std::string_view text, std::string_view source);

}  // namespace graft::host
