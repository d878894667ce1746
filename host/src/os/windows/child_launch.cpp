#include "os/windows/child_launch.hpp"

#include "os/loaded_images.hpp"
#include "os/unloading.hpp"

#include <set>
#include <vector>

namespace graft::host {
namespace {

HMODULE hostModule() {
    static constexpr char inside = 0;
    return moduleAt(&inside);
}

/// It has no access, so it hinders nobody, and it follows the file to a new name.
const SystemHandle heldHostDll =
    isHostInLibrary() ? openPath(fileOfModule(hostModule())) : SystemHandle();

/// Adds all that a module imports, at any depth, each after its own imports.
void addImportsOf(HMODULE module, std::set<HMODULE>& seen, std::vector<HMODULE>& ordered) {
    for (const std::string& name : imageAt(module).imports) {
        HMODULE imported = ::GetModuleHandleA(name.c_str());
        if (imported != nullptr && seen.insert(imported).second) {
            addImportsOf(imported, seen, ordered);
            ordered.push_back(imported);
        }
    }
}

/// The program may have found the host's imports in folders that only its `main` names. So the
/// child gets each by its path, except for those that the program imports itself.
std::vector<std::filesystem::path> filesForHost() {
    HMODULE program = ::GetModuleHandleW(nullptr);
    std::set<HMODULE> seen{program, hostModule()};
    std::vector<HMODULE> modules;
    addImportsOf(program, seen, modules);
    modules.clear();
    addImportsOf(hostModule(), seen, modules);
    std::vector<std::filesystem::path> files;
    files.reserve(modules.size() + 1);
    for (HMODULE module : modules) {
        files.push_back(fileOfModule(module));
    }
    files.push_back(hostDllFile());
    return files;
}

/// A thread that has not begun first initialises its process, and then makes these calls in order.
/// The system's own DLLs are at the same address in every process.
bool queueCall(HANDLE thread, const char* function, ULONG_PTR argument) {
    return ::QueueUserAPC(functionOf<std::remove_pointer_t<PAPCFUNC>>(L"kernel32.dll", function),
                          thread, argument) != 0;
}

bool queueLoad(const PROCESS_INFORMATION& child, const std::filesystem::path& file) {
    // Without the dot, Windows would add ".dll".
    const std::wstring name = systemPathOf(file).native() + (file.has_extension() ? L"" : L".");
    const std::size_t size = (name.size() + 1) * sizeof(wchar_t);
    void* copy =
        ::VirtualAllocEx(child.hProcess, nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    return copy != nullptr &&
           ::WriteProcessMemory(child.hProcess, copy, name.c_str(), size, nullptr) != FALSE &&
           queueCall(child.hThread, "LoadLibraryW", reinterpret_cast<ULONG_PTR>(copy));
}

}  // namespace

std::filesystem::path hostDllFile() {
    const std::filesystem::path present = finalPathOf(heldHostDll);
    return present.empty() ? fileOfModule(hostModule()) : present;
}

Status loadHostInsteadOfMain(const PROCESS_INFORMATION& child) {
    bool queued = queueCall(child.hThread, "SetErrorMode", SEM_FAILCRITICALERRORS);
    for (const std::filesystem::path& file : filesForHost()) {
        queued = queued && queueLoad(child, file);
    }
    return queued && queueCall(child.hThread, "ExitThread", librariesTried)
               ? Status()
               : systemFailure("make a second process of the program load", hostDllFile());
}

}  // namespace graft::host
