// An engine's extension that links the static host, and can be closed. See module_user.c.
#include <graft/host/paths.hpp>
#include <graft/host/runtime.hpp>

#include <optional>

namespace {

/// If it is not ended, that happens as the library is unloaded.
std::optional<graft::host::Runtime> runtime;
graft::host::World* world = nullptr;

}  // namespace

GRAFT_EXPORT bool closableBegin(const char* directory, bool inPlace) {
    graft::host::RuntimeOptions options{.workers = 2, .probeLimit = 60, .inPlace = inPlace};
    options.faults.watchdog = 600;
    world = &runtime.emplace(options).createWorld();
    runtime->watch();
    return static_cast<bool>(runtime->loadDirectories({graft::host::pathFromUtf8(directory)}));
}

GRAFT_EXPORT bool closableReload() {
    return static_cast<bool>(runtime->reload({"runner"}));
}

GRAFT_EXPORT bool closablePlay(const char* scene) {
    return runtime->adoptThread() && world->loadSceneText(scene, "scene") && world->step(1);
}

GRAFT_EXPORT void closableEnd() {
    runtime.reset();
}
