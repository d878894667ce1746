#include "os/unloading.hpp"
#include "os/windows/system.hpp"

#include <graft/host/host_library.hpp>

namespace graft::host {
namespace {

/// Null for the program.
HMODULE openHostLibrary(DWORD flags) {
    static constexpr wchar_t inside = 0;
    HMODULE module = nullptr;
    ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, &inside, &module);
    return module != ::GetModuleHandleW(nullptr) ? module : nullptr;
}

#ifdef __MINGW32__
/// MinGW's DLL for thread-local variables has each thread call it as the thread ends, even after it
/// has been unloaded with the host.
[[maybe_unused]] const bool keepsThreadSupport = [] {
    HMODULE support = nullptr;
    return ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"libgcc_s_seh-1.dll", &support) !=
           FALSE;
}();
#endif

}  // namespace

bool isHostInLibrary() {
    return openHostLibrary(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT) != nullptr;
}

void keepHostLoaded() {
    openHostLibrary(GET_MODULE_HANDLE_EX_FLAG_PIN);
}

std::shared_ptr<void> holdHostLibrary() {
    HMODULE module = openHostLibrary(0);
    return module != nullptr ? std::shared_ptr<void>(module, ::FreeLibrary) : nullptr;
}

}  // namespace graft::host
