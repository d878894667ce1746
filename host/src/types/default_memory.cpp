#include "types/default_memory.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

namespace graft::host {
namespace {

// To align a block, glibc 2.36 takes a larger one and frees its two ends. Once small objects have
// moved into those, the freed block is too short for the same request, and so the heap would grow
// with each migration and each restore. This aligns within a plain block, which is always reused.
class HeapMemory final : public Memory {
    static constexpr std::size_t plainAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (alignment <= plainAlignment) {
            return ::operator new(bytes);
        }
        if (bytes > SIZE_MAX - alignment) {
            throw std::bad_alloc();
        }
        // The gap is at least `plainAlignment` long, and its end holds its length.
        auto* const block = static_cast<std::byte*>(::operator new(bytes + alignment));
        const std::size_t gap = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
        std::memcpy(block + gap - sizeof(gap), &gap, sizeof(gap));
        return block + gap;
    }

    void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) override {
        auto* const start = static_cast<std::byte*>(memory);
        std::size_t gap = 0;
        if (alignment > plainAlignment) {
            std::memcpy(&gap, start - sizeof(gap), sizeof(gap));
        }
        ::operator delete(start - gap);
    }

    bool do_is_equal(const Memory& other) const noexcept override { return this == &other; }
};

}  // namespace

Memory& defaultMemory() {
    alignas(HeapMemory) static std::array<std::byte, sizeof(HeapMemory)> room;
    static Memory* const memory = new (room.data()) HeapMemory();
    return *memory;
}

}  // namespace graft::host
