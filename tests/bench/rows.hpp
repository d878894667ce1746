#pragma once

#include <benchmark/benchmark.h>

#include <type_traits>

/// What BENCHMARK gives. Google Benchmark has moved that class to another namespace.
using Rows = std::remove_pointer_t<decltype(benchmark::RegisterBenchmark(
    "", static_cast<void (*)(benchmark::State&)>(nullptr)))>;
