#pragma once

#include <iosfwd>

/// Gives Google Benchmark each piece of work at each size.
void registerComparisons();

/// Writes what has been measured as a Markdown table, and names the peers that are absent.
void printComparisons(std::ostream& out);
