#pragma once

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <vector>

/// Ends the program if the work that was measured did not really happen.
inline void require(bool condition, const char* problem) {
    if (!condition) {
        std::cerr << problem << '\n';
        std::abort();
    }
}

template <class Work>
double secondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}
