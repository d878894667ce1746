#include "os/this_process.hpp"

#include "base/address_range.hpp"
#include "os/linux/descriptor.hpp"
#include "os/linux/per_thread.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace graft::host {

bool isDebugged() {
    const Descriptor file(::open("/proc/self/status", O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> buffer{};
    const ssize_t size = std::max<ssize_t>(0, ::read(file.number(), buffer.data(), buffer.size()));
    const std::string_view status(buffer.data(), static_cast<std::size_t>(size));
    return status.find("TracerPid:\t") != std::string_view::npos &&
           status.find("TracerPid:\t0") == std::string_view::npos;
}

void writeToStandardError(std::string_view text) {
    while (::write(STDERR_FILENO, text.data(), text.size()) < 0 && errno == EINTR) {
    }
}

// A library reaches such code by its name, so the program exports it. What replaces a function of
// the C library is weak or has a reserved name.
bool isRuntimeSupport(std::uintptr_t instruction) {
    Dl_info info{};
    void* symbol = nullptr;
    if (::dladdr1(pointerTo(instruction), &info, &symbol, RTLD_DL_SYMENT) == 0 ||
        symbol == nullptr || info.dli_sname == nullptr) {
        return false;
    }
    const std::string_view name = info.dli_sname;
    constexpr std::array prefixes{"__", "_ZSt", "_ZNSt", "_ZNKSt", "_ZN9__gnu_cxx", "_Zn", "_Zd"};
    const bool isWeak = ELF64_ST_BIND(static_cast<const Elf64_Sym*>(symbol)->st_info) == STB_WEAK;
    return (isWeak && !name.starts_with("_Z")) ||
           std::ranges::any_of(prefixes, [&](const char* each) { return name.starts_with(each); });
}

std::shared_ptr<void>& pointerOfThisThread() {
    return PerThread<std::shared_ptr<void>>::mine();
}

void stopInDebugger() {
    if (isDebugged()) {
        (void)std::raise(SIGTRAP);
    }
}

}  // namespace graft::host
