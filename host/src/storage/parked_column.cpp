#include "storage/parked_column.hpp"

#include "base/small_copy.hpp"
#include "types/decoder.hpp"
#include "types/encode.hpp"
#include "types/plain_copy.hpp"

namespace graft::host {
namespace {

constexpr std::size_t mostRowsInPage = 64;
constexpr std::size_t usualBytesInPage = std::size_t{1} << 16U;

unsigned pageBitsFor(std::size_t stride) {
    const std::size_t rows = std::clamp<std::size_t>(usualBytesInPage / stride, 1, mostRowsInPage);
    return static_cast<unsigned>(std::countr_zero(std::bit_floor(rows)));
}

std::uint64_t lowestBits(std::size_t count) {
    return count < mostRowsInPage ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

}  // namespace

ParkedColumn::ParkedColumn(ParkedValue::OriginPtr origin, Form form)
    : origin_(std::move(origin)),
      form_(form),
      stride_(form == Form::bytes ? std::max(origin_->type->size, 1U) : sizeof(Value)),
      pageBits_(pageBitsFor(stride_)) {}

ParkedColumn::Form ParkedColumn::bestFormFor(const ParkedValue::Origin& origin) {
    return !origin.isNested() && origin.type->plain ? Form::bytes : Form::values;
}

bool ParkedColumn::sharesRowsWith(const ParkedColumn& other) const {
    bool shares = false;
    const ParkedColumn& smaller = size_ < other.size_ ? *this : other;
    smaller.forEachRow([&](Row row) { shares = shares || (has(row) && other.has(row)); });
    return shares;
}

Value ParkedColumn::valueAt(Row row) const {
    return form_ == Form::bytes ? std::move(*encode(*origin_->type, at(row))) : Value(heldAt(row));
}

bool ParkedColumn::put(Row row, Value& value) {
    makeRoomAt(row);
    if (form_ == Form::values) {
        heldAt(row) = std::move(value);
    } else {
        const Type& type = *origin_->type;
        const Status status = shapeOf(type) == Shape::leaf
                                  ? decodeScalar(type, at(row), value, {})
                                  : Decoder().decode(type, at(row), value, {});
        if (!status || valueAt(row) != value) {
            return false;
        }
    }
    noteAdded(row);
    return true;
}

void ParkedColumn::copy(Row row, const ParkedColumn& source, Row sourceRow) {
    makeRoomAt(row);
    if (form_ == Form::values) {
        heldAt(row) = source.heldAt(sourceRow);
    } else {
        copyBytes(at(row), source.at(sourceRow), stride_);
    }
    noteAdded(row);
}

void ParkedColumn::putRun(Row first, std::size_t count, const void* values, std::size_t stride) {
    for (std::size_t done = 0; done < count;) {
        const Row row = first + static_cast<Row>(done);
        const std::size_t piece = std::min<std::size_t>(restOfPage(row), count - done);
        makeRoomAt(row);
        copyEach(at(row), stride_, offsetBy(values, done * stride), stride, stride_, piece);
        pages_[pageOf(row)].rows |= lowestBits(piece) << placeInPage(row);
        size_ += piece;
        done += piece;
    }
}

void ParkedColumn::noteAdded(Row row) {
    pages_[pageOf(row)].rows |= bitOf(row);
    ++size_;
}

void ParkedColumn::erase(Row row) noexcept {
    if (has(row)) {
        Page& page = pages_[pageOf(row)];
        page.rows ^= bitOf(row);
        --size_;
        if (form_ == Form::values && page.values.use_count() == 1) {
            heldAt(row) = Value();
        }
    }
}

void ParkedColumn::makeRoomAt(Row row) {
    if (pageOf(row) >= pages_.size()) {
        pages_.resize(pageOf(row) + 1);
    }
    if (std::shared_ptr<void>& values = pages_[pageOf(row)].values; values == nullptr) {
        const std::size_t rows = std::size_t{1} << pageBits_;
        if (form_ == Form::values) {
            values = std::make_shared<Value[]>(rows);
        } else {
            values = std::make_shared<std::byte[]>(rows * stride_);
        }
    }
}

void ParkedColumn::swap(Row first, Row second) noexcept {
    if (first == second || (!has(first) && !has(second))) {
        return;
    }
    if (form_ == Form::values) {
        std::swap(heldAt(first), heldAt(second));
    } else {
        auto* const bytes = static_cast<std::byte*>(at(first));
        std::swap_ranges(bytes, bytes + stride_, static_cast<std::byte*>(at(second)));
    }
    if (has(first) != has(second)) {
        pages_[pageOf(first)].rows ^= bitOf(first);
        pages_[pageOf(second)].rows ^= bitOf(second);
    }
}

}  // namespace graft::host
