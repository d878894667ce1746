#pragma once

#include <algorithm>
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

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}
