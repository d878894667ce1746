// Looks at memory and threads that belong to others, without disturbing them.
#pragma once

#include "base/address_range.hpp"
#include "base/search_stop.hpp"

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace graft::host {

inline constexpr std::uintptr_t wordSize = sizeof(std::uintptr_t);

/// Copies from any address. False if some of it cannot be read.
bool readMemory(std::uintptr_t address, std::span<std::byte> into);

/// Keeps the pages that it has read.
class MemoryReader {
public:
    /// The system's pages are a multiple of it.
    static constexpr std::size_t pageSize = 4096;

    /// The address is a multiple of the size of a word. Nothing if it cannot be read.
    std::optional<std::uintptr_t> wordAt(std::uintptr_t address);
    /// Pages of zeros do not count.
    std::size_t pagesRead() const { return copies_.size(); }

private:
    struct Page : SearchStop {
        std::array<std::uintptr_t, pageSize / sizeof(std::uintptr_t)> words{};
    };

    /// Null if it cannot be read.
    const Page* readPage(std::uintptr_t address);

    std::vector<std::unique_ptr<Page>> copies_;
    std::unordered_map<std::uintptr_t, const Page*> pages_;
    std::uintptr_t lastNumber_ = 0;
    const Page* last_ = nullptr;
};

/// Finds the extent of allocations on the heap.
class HeapBlocks {
public:
    /// The allocation that an address leads to, or else a few words from there.
    AddressRange blockAt(std::uintptr_t address, MemoryReader& memory);

private:
    /// Sorted. The first call fills it, on a system that can list the allocations.
    std::vector<AddressRange> known_;
};

struct ThreadState {
    /// What a `std::thread` holds of it.
    std::uintptr_t handle = 0;
    /// Zero and empty if it is busy, and cannot be interrupted.
    std::uintptr_t instruction = 0;
    AddressRange stack;
    /// On ARM64, where its innermost function may keep the address to return to. Zero if unknown.
    std::uintptr_t linkRegister = 0;
    /// Among these words are its first function, and that function's argument.
    std::vector<std::uintptr_t> origins;
};

/// All threads but this one, each at some moment of the call.
std::vector<ThreadState> otherThreads();

/// The functions that the system calls for signals.
std::vector<std::uintptr_t> signalHandlers();

/// The address in a word that may be a return address. Branch protection on ARM64 puts a signature
/// into the upper bits.
inline std::uintptr_t withoutSignature(std::uintptr_t word) {
#ifdef __aarch64__
    asm("mov x30, %0; hint 7; mov %0, x30" : "+r"(word) : : "x30");  // xpaclri
#endif
    return word;
}

/// Whether a call instruction ends at the address, as it does at a return address.
bool followsCall(std::uintptr_t address);

/// Keeps anything else from being mapped there, for as long as the result exists. Null if the
/// range is taken.
std::shared_ptr<void> reserveAddresses(AddressRange range);

/// Writes over mapped code. Safe in a signal handler.
bool patchCode(std::uintptr_t address, std::span<const std::byte> bytes);

/// Whether an illegal instruction in any thread would reach the guard's handlers.
bool canTrapAllThreads();

}  // namespace graft::host
