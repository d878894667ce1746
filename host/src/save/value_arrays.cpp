#include "save/value_arrays.hpp"

#include "save/stored_types.hpp"

namespace graft::host {
namespace {

TypePtr storedLayoutOf(const TypePtr& plain) {
    if (shapeOf(*plain) == Shape::leaf) {
        return plain;
    }
    auto stored = std::make_shared<Type>(*plain);
    for (std::size_t slot = 0; slot < partCount(*plain); ++slot) {
        partAt(*stored, slot) = storedLayoutOf(partAt(*plain, slot));
    }
    layOut(*stored);
    return stored;
}

}  // namespace

ArrayWriter::ArrayWriter(SaveWriter& writer, const Type& type) : writer_(&writer), type_(&type) {
    if (!type.plain) {
        return;
    }
    const TypePtr stored = storedLayoutOf(std::make_shared<const Type>(type));
    storedSize_ = stored->size;
    bool hasSameLayout = storedSize_ == type.size;
    forEachScalar(type, *stored, {}, [&](const Type& /*scalar*/, CopyRange next) {
        appendRange(ranges_, next);
        hasSameLayout = hasSameLayout && next.from == next.to;
    });
    copiesWhole_ = hasSameLayout && !ranges_.empty() && ranges_.front().size == type.size;
}

void ArrayWriter::write(std::string& out, const void* first, std::size_t count) const {
    if (copiesWhole_) {
        putBytes(out, first, count * storedSize_);
        return;
    }
    std::size_t end = out.size();
    out.resize(end + count * storedSize_);
    for (std::size_t i = 0; i < count; ++i, end += storedSize_) {
        const void* const value = offsetBy(first, i * type_->size);
        for (const CopyRange& range : ranges_) {
            std::memcpy(&out[end + range.to], offsetBy(value, range.from), range.size);
        }
        if (!type_->plain) {
            putValue(out, writer_->valueOf(*type_, value));
        }
    }
}

ArrayReader::ArrayReader(const Prototype& prototype) : type_(&prototype.type()) {
    if (type_->plain) {
        forEachScalar(*type_, *type_, {}, [&](const Type& scalar, CopyRange range) {
            if (scalar.kind == Kind::boolean) {
                booleans_.push_back(range.to);
            }
        });
    }
}

Result<const void*> ArrayReader::read(ByteReader& bytes) {
    if (!type_->plain) {
        Result<Value> value = Decoder().decodeSaved(*type_, bytes.value(), nullptr, spareValues_);
        if (!value) {
            return within(value.error(), type_->name, ": ");
        }
        latest_ = std::move(*value);
        return &latest_;
    }
    const std::string_view value = bytes.bytes(type_->size);
    const auto isBoolean = [&](std::uint32_t offset) {
        return value[offset] == 0 || value[offset] == 1;
    };
    if (!bytes || !std::ranges::all_of(booleans_, isBoolean)) {
        return failure(GRAFT_ERROR_DAMAGED, "a value of ", type_->name, " is malformed");
    }
    return value.data();
}

}  // namespace graft::host
