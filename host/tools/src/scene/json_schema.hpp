#pragma once

#include <graft/host/runtime.hpp>

#include <filesystem>

namespace graft::tools {

/// A JSON Schema, in draft 7, of the scenes that the loaded plugins can read.
host::Value sceneSchemaOf(const host::World& world);

/// It leaves a file alone that has this content already, so that no editor reads it again.
host::Status writeSceneSchema(const host::World& world, const std::filesystem::path& file);

}  // namespace graft::tools
