// Runs of bytes that checkpoints share for as long as they do not change.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace graft::host {

/// Counts the memory of pieces. It has to outlive them.
using PieceBytes = std::atomic<std::size_t>;

/// Only one thread at a time may copy or destroy the owners of one piece.
class Piece {
public:
    Piece() = default;
    Piece(const Piece& other) noexcept : block_(other.block_) {
        if (block_ != nullptr) {
            ++block_->owners;
        }
    }
    Piece(Piece&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
    Piece& operator=(Piece other) noexcept {
        std::swap(block_, other.block_);
        return *this;
    }
    ~Piece() {
        if (block_ != nullptr && --block_->owners == 0) {
            release();
        }
    }

    /// It has at least one byte.
    explicit operator bool() const { return block_ != nullptr; }
    std::string_view bytes() const {
        return block_ != nullptr ? std::string_view(begin(), block_->size) : std::string_view();
    }

    bool isSharedWith(const Piece& other) const { return block_ == other.block_; }
    bool operator==(const Piece& other) const {
        return isSharedWith(other) || bytes() == other.bytes();
    }

private:
    friend class PieceWriter;

    struct Block {
        std::size_t owners;
        std::size_t size;
        std::size_t capacity;
        PieceBytes* counted;
    };

    Piece(std::size_t capacity, PieceBytes& counted);
    char* begin() const { return reinterpret_cast<char*>(block_ + 1); }
    void release() noexcept;

    Block* block_ = nullptr;
};

/// Makes the successor of a piece. While the new bytes match the old, it only reads them.
class PieceWriter {
public:
    /// `expected` is the size of the result, if that is known.
    PieceWriter(const Piece& previous, PieceBytes& counted, std::size_t expected = 0)
        : previous_(&previous),
          counted_(&counted),
          expected_(expected),
          begin_(previous ? previous.begin() : nullptr),
          next_(begin_),
          end_(begin_ + previous.bytes().size()) {}

    [[gnu::always_inline]] void append(const void* bytes, std::size_t size) {
        if (size == 0) {
            return;
        }
        const bool fits = size <= static_cast<std::size_t>(end_ - next_);
        if (made_ || !fits || !areEqual(next_, static_cast<const char*>(bytes), size)) {
            if (!made_ || !fits) {
                grow(size);
            }
            std::memcpy(next_, bytes, size);
        }
        next_ += size;
    }
    template <class Plain>
    [[gnu::always_inline]] void put(const Plain& value) {
        append(&value, sizeof(value));
    }

    std::size_t size() const { return static_cast<std::size_t>(next_ - begin_); }
    /// Gives the previous piece itself if the bytes are the same.
    Piece finish();

private:
    template <std::size_t part>
    [[gnu::always_inline]] static bool haveEqualEnds(const char* one, const char* other,
                                                     std::size_t size) {
        return std::memcmp(one, other, part) == 0 &&
               std::memcmp(one + size - part, other + size - part, part) == 0;
    }
    /// Most are a few bytes, for which a call of `memcmp` would take twice as long.
    [[gnu::always_inline]] static bool areEqual(const char* one, const char* other,
                                                std::size_t size) {
        return size < 4 || size > 64 ? std::memcmp(one, other, size) == 0
               : size <= 8           ? haveEqualEnds<4>(one, other, size)
               : size <= 16          ? haveEqualEnds<8>(one, other, size)
               : size <= 32          ? haveEqualEnds<16>(one, other, size)
                                     : haveEqualEnds<32>(one, other, size);
    }

    void grow(std::size_t more);
    void moveTo(std::size_t capacity);

    const Piece* previous_;
    PieceBytes* counted_;
    std::size_t expected_;
    Piece made_;
    char* begin_;
    char* next_;
    char* end_;
};

}  // namespace graft::host
