#include "support/counted_heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> inUse = 0;
thread_local std::size_t untilFailure = 0;
thread_local bool failureLasts = false;

/// Null if it fails.
void* tryToAllocate(std::size_t size, std::size_t alignment) noexcept {
    ++allocations;
    void* memory = nullptr;
    if ((untilFailure != 0 ? --untilFailure == 0 : failureLasts) ||
        posix_memalign(&memory, std::max(alignment, sizeof(void*)),
                       std::max<std::size_t>(size, 1)) != 0) {
        return nullptr;
    }
    inUse += malloc_usable_size(memory);
    return memory;
}

void* allocate(std::size_t size, std::size_t alignment) {
    void* const memory = tryToAllocate(size, alignment);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void giveBack(void* memory) noexcept {
    inUse -= malloc_usable_size(memory);
    std::free(memory);
}

}  // namespace

// The standard library's other forms are defined through these.
void* operator new(std::size_t size) {
    return allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, static_cast<std::size_t>(alignment));
}
// A sanitizer has its own of this one, which would not match the deletes below.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return tryToAllocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void operator delete(void* memory) noexcept {
    giveBack(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    giveBack(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    giveBack(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    giveBack(memory);
}

namespace graft::test {

std::size_t allocationsSoFar() {
    return allocations;
}

std::size_t bytesInUse() {
    return inUse;
}

FailingAllocation::FailingAllocation(std::size_t turn, bool lasts) {
    untilFailure = turn;
    failureLasts = lasts;
}

FailingAllocation::~FailingAllocation() {
    untilFailure = 0;
    failureLasts = false;
}

bool FailingAllocation::hasFailed() {
    return untilFailure == 0;
}

}  // namespace graft::test
