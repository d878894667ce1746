// The program that links counted_heap.cpp replaces operator new, for itself and for its plugins.
#pragma once

#include <cstddef>

namespace graft::test {

/// On all threads, since the program began.
std::size_t allocationsSoFar();
/// The bytes that have not been given back.
std::size_t bytesInUse();

/// While one exists, this thread's `turn`th allocation fails; if it `lasts`, so do all later ones.
class FailingAllocation {
public:
    explicit FailingAllocation(std::size_t turn, bool lasts = false);
    FailingAllocation(const FailingAllocation&) = delete;
    FailingAllocation& operator=(const FailingAllocation&) = delete;
    ~FailingAllocation();

    static bool hasFailed();
};

}  // namespace graft::test
