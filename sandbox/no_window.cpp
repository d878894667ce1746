// Replaces the folder `ui` in a build without its libraries.
#include "ui/window.hpp"

namespace graft::sandbox {

// NOLINTNEXTLINE(performance-unnecessary-value-param): a real window keeps the channel
host::Result<std::unique_ptr<Display>> openWindow(std::unique_ptr<tools::Channel> /*channel*/,
                                                  const WindowSetup& /*setup*/) {
    return host::Error{GRAFT_ERROR_UNSUPPORTED,
                       "this build of the sandbox has no window: it needs SDL2, Dear ImGui and "
                       "stb, and on Linux Fontconfig"};
}

}  // namespace graft::sandbox
