#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace graft::host {

/// A name's length and three pieces of it, which cover all of a short name. Making and comparing a
/// fingerprint is several times as fast as hashing and comparing the text.
class NameFingerprint {
public:
    NameFingerprint() = default;
    explicit NameFingerprint(std::string_view name) : size_(name.size()) {
        if (size_ >= piece) {
            pieces_ = {pieceAt(name, 0), pieceAt(name, (size_ - piece) / 2),
                       pieceAt(name, size_ - piece)};
            return;
        }
        for (const char letter : name) {
            pieces_[0] = pieces_[0] << 8U | static_cast<unsigned char>(letter);
        }
    }

    /// Whether no other name has this fingerprint.
    bool isWhole() const { return size_ <= pieces_.size() * piece; }

    /// For this process alone.
    std::uint64_t hash() const {
        constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
        const std::uint64_t sum = pieces_[0] + pieces_[1] * 3 + pieces_[2] * 5 + size_;
        return std::rotl((sum ^ sum >> 32U) * odd, 24);  // The high bits are the good ones.
    }

    bool operator==(const NameFingerprint& other) const {
        return size_ == other.size_ && pieces_[0] == other.pieces_[0] &&
               pieces_[1] == other.pieces_[1] && pieces_[2] == other.pieces_[2];
    }

private:
    static constexpr std::size_t piece = sizeof(std::uint64_t);

    static std::uint64_t pieceAt(std::string_view name, std::size_t offset) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, name.data() + offset, piece);
        return bytes;
    }

    std::size_t size_ = 0;
    std::array<std::uint64_t, 3> pieces_{};
};

}  // namespace graft::host
