// Stands in for speakers.cpp where SDL2_mixer is missing.
#include "ui/media/speakers.hpp"

namespace graft::sandbox {

host::Result<std::unique_ptr<Speakers>> openSpeakers(AssetFiles& /*files*/,
                                                     const CacheClock& /*clock*/) {
    return host::Error{GRAFT_ERROR_UNSUPPORTED, "this sandbox was built without SDL2_mixer"};
}

}  // namespace graft::sandbox
