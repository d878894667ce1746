#pragma once

#include <graft/host/result.hpp>

#include <string_view>

namespace graft::sandbox {

/// Fails unless the bytes are a WAV or an Ogg file that has its end. The decoders would play the
/// beginning of a file that is still being written.
host::Status checkSoundFile(std::string_view file);

}  // namespace graft::sandbox
