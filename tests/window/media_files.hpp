// The bytes of small images and sounds.
#pragma once

#include <string>
#include <vector>

namespace graft::test {

/// A row for each text, and a pixel for each letter: r, g, b, y or w for a colour, and a dot for
/// none.
std::string pngOf(const std::vector<std::string>& rows);
std::string blackPng(int width, int height);

/// Each sample has the same level, from -1 to 1.
std::string wavOf(double seconds, double level = 0.5);
/// A second of silence, in Vorbis.
std::string silentOgg();

}  // namespace graft::test
