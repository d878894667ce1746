#include "os/unloading.hpp"

#include <graft/host/host_library.hpp>

#include <dlfcn.h>
#include <link.h>

namespace graft::host {
namespace {

/// Empty for the program.
const char* nameOfHostLibrary() {
    static constexpr char inside = 0;
    Dl_info info{};
    void* map = nullptr;
    return ::dladdr1(&inside, &info, &map, RTLD_DL_LINKMAP) != 0
               ? static_cast<const link_map*>(map)->l_name
               : "";
}

void* openHostLibrary() {
    return isHostInLibrary() ? ::dlopen(nameOfHostLibrary(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

}  // namespace

bool isHostInLibrary() {
    static const bool isInLibrary = *nameOfHostLibrary() != '\0';
    return isInLibrary;
}

// The reference is never given back.
void keepHostLoaded() {
    openHostLibrary();
}

std::shared_ptr<void> holdHostLibrary() {
    void* const handle = openHostLibrary();
    return handle != nullptr ? std::shared_ptr<void>(handle, ::dlclose) : nullptr;
}

}  // namespace graft::host
