#include "os/process_memory.hpp"

#include "os/windows/suspension.hpp"
#include "os/windows/system.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// Nothing is allocated while a heap is walked. Gives the number of blocks, which may be more than
/// there was room for.
std::size_t listBlocks(std::vector<AddressRange>& blocks) {
    std::array<HANDLE, 256> heaps{};
    ::GetProcessHeaps(heaps.size(), heaps.data());
    std::size_t count = 0;
    for (HANDLE heap : heaps) {
        if (heap == nullptr || ::HeapLock(heap) == FALSE) {
            continue;
        }
        for (PROCESS_HEAP_ENTRY entry{}; ::HeapWalk(heap, &entry) != FALSE;) {
            const auto begin = reinterpret_cast<std::uintptr_t>(entry.lpData);
            if ((entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0 && ++count <= blocks.capacity()) {
                blocks.push_back({begin, begin + entry.cbData});
            }
        }
        ::HeapUnlock(heap);
    }
    return count;
}

/// A thread that has only just been made is given the time to reach its function.
void waitForStart(HANDLE thread) {
    constexpr std::uint64_t ticksPerMillisecond = 10'000;
    constexpr std::uint64_t enough = 30;
    const auto milliseconds = [](FILETIME time) { return ticksOf(time) / ticksPerMillisecond; };
    FILETIME made{};
    FILETIME other{};
    ::GetThreadTimes(thread, &made, &other, &other, &other);
    ::GetSystemTimeAsFileTime(&other);
    if (const std::uint64_t age = milliseconds(other) - milliseconds(made); age < enough) {
        ::Sleep(static_cast<DWORD>(enough - age));
    }
}

ThreadState stateOfThread(HANDLE thread) {
    ThreadState state;
    waitForStart(thread);
    CONTEXT registers{};
    registers.ContextFlags = CONTEXT_CONTROL;
    const bool isKnown = Suspension(thread).readRegisters(registers);
    MEMORY_BASIC_INFORMATION region{};
    if (isKnown && ::VirtualQuery(pointerTo(registers.Rsp), &region, sizeof(region)) != 0) {
        state.instruction = registers.Rip;
        state.stack = {registers.Rsp,
                       reinterpret_cast<std::uintptr_t>(region.BaseAddress) + region.RegionSize};
    }
    return state;
}

}  // namespace

// To read the guard page of another thread's stack would keep that stack from growing.
bool readMemory(std::uintptr_t address, std::span<std::byte> into) {
    MEMORY_BASIC_INFORMATION region{};
    return ::VirtualQuery(pointerTo(address), &region, sizeof(region)) != 0 &&
           region.State == MEM_COMMIT && (region.Protect & (PAGE_GUARD | PAGE_NOACCESS)) == 0 &&
           ::ReadProcessMemory(::GetCurrentProcess(), pointerTo(address), into.data(), into.size(),
                               nullptr) != FALSE;
}

AddressRange HeapBlocks::blockAt(std::uintptr_t address, MemoryReader& /*memory*/) {
    if (known_.empty()) {
        for (std::size_t count = 0; (count = listBlocks(known_)) > known_.size();) {
            known_.clear();
            known_.reserve(2 * count);
        }
        std::ranges::sort(known_, {}, &AddressRange::begin);
    }
    const auto block = std::ranges::upper_bound(known_, address, {}, &AddressRange::end);
    return block != known_.end() && block->begin == address
               ? *block
               : AddressRange{address, address + sizeof(address)};
}

std::vector<ThreadState> otherThreads() {
    // Toolhelp would list the threads of the whole machine, which takes many milliseconds.
    auto* const next = functionOf<LONG NTAPI(HANDLE, HANDLE, ACCESS_MASK, ULONG, ULONG, HANDLE*)>(
        L"ntdll.dll", "NtGetNextThread");
    constexpr ACCESS_MASK access =
        THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION;
    std::vector<ThreadState> threads;
    SystemHandle thread;
    for (HANDLE found = nullptr;
         next(::GetCurrentProcess(), thread.get(), access, 0, 0, &found) == 0;) {
        thread = SystemHandle(found);
        if (::GetThreadId(found) != ::GetCurrentThreadId()) {
            threads.push_back(stateOfThread(found));
        }
    }
    return threads;
}

// The C runtime reveals a handler only when the handler is replaced.
std::vector<std::uintptr_t> signalHandlers() {
    return {};
}

std::shared_ptr<void> reserveAddresses(AddressRange range) {
    void* const place =
        ::VirtualAlloc(pointerTo(range.begin), range.end - range.begin, MEM_RESERVE, PAGE_NOACCESS);
    return place == nullptr ? nullptr : std::shared_ptr<void>(place, [](void* reserved) {
        ::VirtualFree(reserved, 0, MEM_RELEASE);
    });
}

bool patchCode(std::uintptr_t address, std::span<const std::byte> bytes) {
    DWORD before = 0;
    if (::VirtualProtect(pointerTo(address), bytes.size(), PAGE_EXECUTE_READWRITE, &before) ==
        FALSE) {
        return false;
    }
    std::copy(bytes.begin(), bytes.end(), pointerTo<std::byte>(address));
    ::VirtualProtect(pointerTo(address), bytes.size(), before, &before);
    ::FlushInstructionCache(::GetCurrentProcess(), pointerTo(address), bytes.size());
    return true;
}

bool canTrapAllThreads() {
    return true;
}

}  // namespace graft::host
