#pragma once

#include <ctime>

/// Unlike the time on the clock, it leaves out what other processes take.
template <class Work>
double processorSecondsOf(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}
