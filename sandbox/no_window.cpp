// Replaces the folder `ui` in a build without its libraries.
#include "ui/window.hpp"

namespace graft::sandbox {

host::Result<std::unique_ptr<Display>> openWindow(Game& /*game*/, LogBuffer& /*log*/,
                                                  Placement /*placement*/) {
    return host::Error{
        GRAFT_ERROR_UNSUPPORTED,
        "this build of the sandbox has no window: it needs SDL2, Dear ImGui and Fontconfig"};
}

}  // namespace graft::sandbox
