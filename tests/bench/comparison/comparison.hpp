#pragma once

#include <iosfwd>

/// Gives Google Benchmark each piece of work at each size.
void registerComparisons();

/// Writes what has been measured as Markdown tables, and names the peers that are absent.
void printComparisons(std::ostream& out);
