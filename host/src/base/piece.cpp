#include "base/piece.hpp"

#include <algorithm>
#include <new>

namespace graft::host {

Piece::Piece(std::size_t capacity, PieceBytes& counted)
    : block_(::new (::operator new(sizeof(Block) + capacity)) Block{1, 0, capacity, &counted}) {
    counted.fetch_add(sizeof(Block) + capacity, std::memory_order_relaxed);
}

void Piece::release() noexcept {
    block_->counted->fetch_sub(sizeof(Block) + block_->capacity, std::memory_order_relaxed);
    ::operator delete(block_);
}

void PieceWriter::grow(std::size_t more) {
    const std::size_t needed = size() + more;
    const std::size_t likely = expected_ != 0 ? expected_ : previous_->bytes().size();
    moveTo(needed <= likely ? likely : needed + needed / 2);
}

void PieceWriter::moveTo(std::size_t capacity) {
    Piece larger(capacity, *counted_);
    next_ = std::copy(begin_, next_, larger.begin());
    begin_ = larger.begin();
    end_ = begin_ + capacity;
    made_ = std::move(larger);
}

Piece PieceWriter::finish() {
    if (size() == 0 || (!made_ && next_ == end_)) {
        return size() != 0 ? *previous_ : Piece();
    }
    constexpr std::size_t slack = 64;
    if (!made_ || static_cast<std::size_t>(end_ - next_) > size() / 8 + slack) {
        moveTo(size());
    }
    made_.block_->size = size();
    return std::move(made_);
}

}  // namespace graft::host
