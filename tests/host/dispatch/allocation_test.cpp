// This program replaces operator new, for itself and for the plugins that it loads.
#include "support/stage.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations = 0;

void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations;
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, sizeof(void*)),
                       std::max<std::size_t>(size, 1)) != 0) {
        throw std::bad_alloc();
    }
    return memory;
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
    ++allocations;
    return std::malloc(size);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

namespace graft::test {
namespace {

class SteadyFrames : public Stage {
protected:
    SteadyFrames() : Stage({.workers = 2}) {
        load({"steady"});
        for (int i = 0; i < 200; ++i) {
            spawn("s.Turret");
        }
        allocationsIn(20);
    }

    std::size_t allocationsIn(int frames) {
        const std::size_t before = allocations;
        for (int frame = 0; frame < frames; ++frame) {
            must(world().step(1.0 / 60));
        }
        return allocations - before;
    }
};

TEST_F(SteadyFrames, AllocateNothing) {
    const host::Value before = must(world().getResource("s.Counts"));
    EXPECT_EQ(allocationsIn(100), 0U);

    const host::Value after = must(world().getResource("s.Counts"));
    for (const char* work : {"hits", "alarms", "enters", "stays", "exits", "markers", "releases",
                             "changes", "visits", "scripts"}) {
        EXPECT_GE(*after.find(work)->as<std::int64_t>() - *before.find(work)->as<std::int64_t>(),
                  100 * 200)
            << work;
    }
    EXPECT_EQ(hostLog(), "");
}

TEST_F(SteadyFrames, AnAllocationInAPluginWouldBeCounted) {
    must(world().setResource("s.Counts", "wasteful", true));
    EXPECT_EQ(allocationsIn(5), 5U);
}

}  // namespace
}  // namespace graft::test
