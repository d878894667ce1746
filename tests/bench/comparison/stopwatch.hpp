#pragma once

#include "callgrind.hpp"
#include "work.hpp"

#include <ctime>

/// This thread's time on a processor, which leaves out what other programs take from it.
inline std::int64_t processorNanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

/// Times `work`, which does so many operations. Callgrind counts only what runs in here.
template <class Function>
Cost timed(std::size_t operations, Function work) {
    const std::int64_t start = processorNanoseconds();
    callgrind::toggleCounting();
    work();
    callgrind::toggleCounting();
    return {static_cast<double>(processorNanoseconds() - start), operations};
}
