#include "comparison/comparison.hpp"

#include <benchmark/benchmark.h>

#include <iostream>

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    registerComparisons();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    // Standard output may be JSON or CSV.
    printComparisons(std::cerr);
}
