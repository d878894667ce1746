// Reads a fuzzer's bytes as a run of choices. After its end, every choice is the first.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace graft::fuzz {

class Tape {
public:
    explicit Tape(std::string_view bytes) : rest_(bytes) {}

    bool isOver() const { return rest_.empty(); }

    std::string_view take(std::size_t most) {
        const std::string_view taken = rest_.substr(0, most);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// `limit` is from 1 to 256.
    std::uint32_t below(std::size_t limit) {
        const std::string_view byte = take(1);
        return byte.empty()
                   ? 0
                   : static_cast<std::uint32_t>(static_cast<unsigned char>(byte[0]) % limit);
    }

    bool flag() { return below(2) == 1; }
    /// For a mistake, of which one is enough to refuse all the rest.
    bool rarely() { return below(256) >= 248; }

    template <class Range>
    auto among(const Range& range) {
        return std::data(range)[below(std::size(range))];
    }

    /// Mostly below `usual`, and otherwise at an edge.
    std::uint32_t number(std::size_t usual) {
        constexpr std::array<std::uint32_t, 10> edges{
            0, 3, 33, 255, 257, 4097, 65'536, 0x7fffffff, 0x80000000, 0xffffffff};
        return rarely() ? among(edges) : below(usual);
    }

    double real() {
        using Limits = std::numeric_limits<double>;
        return among(std::array{0.0, 0.01, 0.05, 1.0, 2.5, -1.0, 1e-12, 1e9, 1e300,
                                Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()});
    }

private:
    std::string_view rest_;
};

/// Tapes of random choices, with no rare ones. They are the same each time.
inline std::vector<std::string> randomTapes(std::size_t count, std::size_t size) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    std::vector<std::string> tapes(count, std::string(size, '\0'));
    for (std::string& tape : tapes) {
        for (char& byte : tape) {
            byte = static_cast<char>(random() % 248);
        }
    }
    return tapes;
}

}  // namespace graft::fuzz
