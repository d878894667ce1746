#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <vector>

/// Ends the program if the work that was measured did not really happen.
inline void require(bool condition, const char* problem) {
    if (!condition) {
        std::cerr << problem << '\n';
        std::abort();
    }
}

/// The numbers of actors to measure with, ascending.
inline std::vector<std::int64_t> sizes() {
    const char* const chosen = std::getenv("GRAFT_BENCH_ACTORS");
    std::istringstream text(chosen != nullptr ? chosen : "10000 100000 1000000");
    std::vector<std::int64_t> numbers;
    for (std::int64_t number = 0; text >> number;) {
        numbers.push_back(number);
    }
    std::sort(numbers.begin(), numbers.end());
    if (!text.eof() || numbers.empty() || numbers.front() < 100) {
        std::cerr << "GRAFT_BENCH_ACTORS takes numbers from 100 up, with spaces between them\n";
        std::exit(2);
    }
    return numbers;
}

inline std::size_t largestSize() {
    return static_cast<std::size_t>(sizes().back());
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
