#include "os/this_process.hpp"

#include "os/windows/system.hpp"

namespace graft::host {

bool isDebugged() {
    return ::IsDebuggerPresent() != FALSE;
}

void writeToStandardError(std::string_view text) {
    DWORD written = 0;
    ::WriteFile(::GetStdHandle(STD_ERROR_HANDLE), text.data(), static_cast<DWORD>(text.size()),
                &written, nullptr);
}

// A DLL has its own copy of such code, or imports it from another DLL.
bool isRuntimeSupport(std::uintptr_t /*instruction*/) {
    return false;
}

std::shared_ptr<void>& pointerOfThisThread() {
    using Pointer = std::shared_ptr<void>;
    struct Index {
        static void WINAPI release(void* pointer) { delete static_cast<Pointer*>(pointer); }
        ~Index() { ::FlsFree(number); }  // The host may be in a DLL that is being unloaded.

        DWORD number = ::FlsAlloc(release);
    };
    static const Index index;
    auto* pointer = static_cast<Pointer*>(::FlsGetValue(index.number));
    if (pointer == nullptr) {
        pointer = new Pointer;
        ::FlsSetValue(index.number, pointer);
    }
    return *pointer;
}

void stopInDebugger() {
    if (isDebugged()) {
        DebugBreak();
    }
}

}  // namespace graft::host
