#include "window/media_files.hpp"

#include <stb_image_write.h>

#include <cstdint>
#include <string_view>

namespace graft::test {
namespace {

std::string encodePng(const std::string& pixels, int width, int height, int channels) {
    std::string file;
    const auto append = [](void* target, void* bytes, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(bytes),
                                                  static_cast<std::size_t>(size));
    };
    stbi_write_force_png_filter = 0;  // Trying all five takes long for a large image.
    stbi_write_png_to_func(append, &file, width, height, channels, pixels.data(), 0);
    return file;
}

/// Packs pairs of a value and its number of bits, the lowest bit first.
std::string packBits(std::initializer_list<std::pair<std::uint64_t, unsigned>> fields) {
    std::string bytes;
    unsigned used = 0;
    for (const auto& [value, bits] : fields) {
        for (unsigned bit = 0; bit < bits; ++bit, ++used) {
            bytes.resize(used / 8 + 1);
            const bool isSet = bit < 64 && (value >> bit & 1U) != 0;
            bytes.back() = static_cast<char>(bytes.back() | (isSet ? 1 << used % 8 : 0));
        }
    }
    return bytes;
}

std::string oggPage(unsigned number, unsigned flags, std::uint64_t samples,
                    const std::vector<std::string>& packets) {
    std::string page = "OggS" + packBits({{0, 8},
                                          {flags, 8},
                                          {samples, 64},
                                          {1, 32},
                                          {number, 32},
                                          {0, 32},
                                          {packets.size(), 8}});
    for (const std::string& packet : packets) {
        page += static_cast<char>(packet.size());
    }
    for (const std::string& packet : packets) {
        page += packet;
    }
    std::uint32_t checksum = 0;
    for (const char byte : page) {
        checksum ^= std::uint32_t{static_cast<unsigned char>(byte)} << 24U;
        for (int bit = 0; bit < 8; ++bit) {
            checksum = checksum << 1U ^ (checksum >> 31U) * 0x04c11db7U;
        }
    }
    return page.replace(22, 4, packBits({{checksum, 32}}));
}

}  // namespace

std::string pngOf(const std::vector<std::string>& rows) {
    std::string pixels;
    for (const std::string& row : rows) {
        for (const char letter : row) {
            for (const std::string_view having : {"ryw", "gyw", "bw", "rgbyw"}) {
                pixels += having.find(letter) != std::string_view::npos ? '\xff' : '\0';
            }
        }
    }
    return encodePng(pixels, static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), 4);
}

std::string blackPng(int width, int height) {
    const std::string pixels(static_cast<std::size_t>(width) * static_cast<std::size_t>(height),
                             '\0');
    return encodePng(pixels, width, height, 1);
}

std::string wavOf(double seconds, double level) {
    constexpr unsigned rate = 8000;
    const auto samples = static_cast<std::size_t>(seconds * rate);
    // One channel of unsigned bytes.
    return "RIFF" + packBits({{36 + samples, 32}}) + "WAVEfmt " +
           packBits({{16, 32}, {1, 16}, {1, 16}, {rate, 32}, {rate, 32}, {1, 16}, {8, 16}}) +
           "data" + packBits({{samples, 32}}) +
           std::string(samples, static_cast<char>(static_cast<int>(128 + 127 * level)));
}

std::string silentOgg() {
    // One channel at 8,000 Hz, in blocks of 256 samples.
    const std::string identity =
        "\1vorbis" + packBits({{0, 32}, {1, 8}, {8000, 32}, {0, 96}, {0x88, 8}, {1, 1}});
    const std::string comments = "\3vorbis" + packBits({{0, 64}, {1, 1}});
    // A codebook of two entries, a floor of type 1, and a residue, mapping and mode of zeros.
    const std::string setup = "\5vorbis" + packBits({{0, 8},
                                                     {0x564342, 24},
                                                     {1, 16},
                                                     {2, 24},
                                                     {0, 16 + 22 + 6},
                                                     {1, 16},
                                                     {0, 7},
                                                     {7, 4},
                                                     {0, 112 + 50 + 47},
                                                     {1, 1}});
    const std::vector<std::string> silence(64, std::string(1, '\0'));
    return oggPage(0, 2, 0, {identity}) + oggPage(1, 0, 0, {comments, setup}) +
           oggPage(2, 4, 8000, silence);
}

}  // namespace graft::test
