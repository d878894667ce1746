#include "os/process_memory.hpp"

#include <utility>

namespace graft::host {

// A program may have many megabytes of variables that are still zero.
const MemoryReader::Page* MemoryReader::readPage(std::uintptr_t address) {
    static constexpr Page zeros;
    auto copy = std::make_unique<Page>();
    if (!readMemory(address, std::as_writable_bytes(std::span(copy->words)))) {
        return nullptr;
    }
    return copy->words == zeros.words ? &zeros : copies_.emplace_back(std::move(copy)).get();
}

std::optional<std::uintptr_t> MemoryReader::wordAt(std::uintptr_t address) {
    if (std::exchange(lastNumber_, address / pageSize) != address / pageSize) {
        last_ = nullptr;
        const auto [page, isNew] = pages_.try_emplace(lastNumber_, nullptr);
        if (isNew) {
            page->second = readPage(lastNumber_ * pageSize);
        }
        last_ = page->second;
    }
    return last_ != nullptr ? std::optional(last_->words[address % pageSize / sizeof(address)])
                            : std::nullopt;
}

#ifdef __aarch64__

// The calls are BL, and BLR with its forms that check a signature.
bool followsCall(std::uintptr_t address) {
    std::array<std::uint32_t, 1> before{};
    readMemory(address - sizeof(before), std::as_writable_bytes(std::span(before)));
    const bool isDirect = before[0] >> 26U == 0b100101U;
    return address % sizeof(before) == 0 && (isDirect || (before[0] & 0xfefff000U) == 0xd63f0000U);
}

#else

// A direct call is E8 and four bytes. Any other is FF, a byte that has 2 in its bits 3 to 5, and up
// to five more.
bool followsCall(std::uintptr_t address) {
    std::array<std::uint8_t, 7> before{};
    readMemory(address - before.size(), std::as_writable_bytes(std::span(before)));
    bool isCall = before[2] == 0xe8;
    for (std::size_t i = 0; i + 1 < before.size(); ++i) {
        isCall = isCall || (before[i] == 0xff && (before[i + 1] & 0x38U) == 0x10);
    }
    return isCall;
}

#endif

}  // namespace graft::host
