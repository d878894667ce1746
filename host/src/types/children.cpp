#include "types/children.hpp"

namespace graft::host {

void Children::openContainer() {
    const Type& type = *type_;
    if (!hasAccessors(type)) {
        range_ = {isSequence(type) ? type.length : 0};  // An array, or else boxed.
    } else if (type.kind == Kind::codec) {
        encoded_ = std::make_unique<Result<Instance>>(encodeWithCodec(type, value_));
        range_ = {.rows = *encoded_ ? 1U : 0U, .hasFailed = !*encoded_};
    } else {
        range_ = childRangeOf(type, value_);
    }
    if (const Status status =
            rows() != 0 && isPolymorphic(type) ? checkObject(type, value_) : Status();
        !status) {
        encoded_ = std::make_unique<Result<Instance>>(status.error());
        range_ = {.hasFailed = true};
    }
}

const void* Children::inContainer(std::size_t row, std::size_t slot) {
    const Type& type = *type_;
    if (!hasAccessors(type) || encoded_) {
        return encoded_ ? (*encoded_)->data() : offsetBy(value_, row * type.element->size);
    }
    if (shapeOf(type) == Shape::map || isCollection(type)) {
        if (entries_.empty()) {
            entries_.resize(std::max(rows(), 2 * rows()));  // Too many must throw, and not wrap.
            range_.hasFailed = !entriesOf(type, value_, entries_.data(), &entries_[rows()]);
        }
        return range_.hasFailed ? nullptr : entries_[(type.key ? slot : 1) * rows() + row];
    }
    const void* const child = !isPacked(type)                    ? elementOf(type, value_, row)
                              : readBit(type, value_, row, bit_) ? &bit_
                                                                 : nullptr;
    range_.hasFailed = child == nullptr;
    return child;
}

}  // namespace graft::host
