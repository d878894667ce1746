#include "types/packing.hpp"

#include "base/text.hpp"
#include "types/children.hpp"
#include "types/hash_order.hpp"
#include "value/bytes.hpp"

#include <graft/detail/toolchain.hpp>

namespace graft::host {
namespace {

// Nearly all containers are the host's own std::string and std::vector. Reading those directly is
// ten times as fast as a guarded call of each accessor.
using AnyVector = std::vector<std::byte>;

bool isOwnString(const Type& type) {
    constexpr std::uint64_t tag = detail::toolchainTag<std::string>();
    return type.kind == Kind::string && type.toolchain == tag && type.size == sizeof(std::string);
}

bool isOwnVector(const Type& type) {
    constexpr std::uint64_t tag = detail::toolchainTag<AnyVector>();
    return type.kind == Kind::list && type.toolchain == tag && type.size == sizeof(AnyVector) &&
           type.container.element != nullptr;
}

bool packsWithoutCode(const Type& type) {
    if (type.plain || type.kind == Kind::transient || type.kind == Kind::boxed ||
        isOwnString(type)) {
        return true;
    }
    return (isPackedInline(type) || isOwnVector(type)) &&
           !anyPart(type, [](const Type& part) { return !packsWithoutCode(part); });
}

class Packer {
public:
    explicit Packer(PieceWriter& out) : out_(&out) {}

    Status takeStatus() { return std::move(status_); }

    [[gnu::always_inline]] bool pack(const Type& type, const void* value, unsigned level) {
        if (isOwnString(type)) {
            const auto& text = *static_cast<const std::string*>(value);
            putRun(text.data(), text.size(), 1);
            return true;
        }
        return isOwnVector(type) ? packVector(type, *static_cast<const AnyVector*>(value), level)
                                 : packOther(type, value, level);
    }

private:
    /// Far more than a save takes, so that history outlasts a value that is too deep for a while.
    static constexpr unsigned mostReferences = 400;

    [[gnu::always_inline]] void putRun(const void* first, std::size_t count, std::size_t size) {
        out_->put(static_cast<PackedCount>(count));
        out_->append(first, count * size);
    }

    bool fail(Error error) {
        status_ = std::move(error);
        return false;
    }

    bool packVector(const Type& type, const AnyVector& bytes, unsigned level) {
        const Type& element = *type.element;
        const std::size_t count = bytes.size() / element.size;
        if (element.plain) {
            putRun(bytes.data(), count, element.size);
            return true;
        }
        out_->put(static_cast<PackedCount>(count));
        for (std::size_t i = 0; i < count; ++i) {
            if (!pack(element, &bytes[i * element.size], level)) {
                return false;
            }
        }
        return true;
    }

    bool packOther(const Type& type, const void* value, unsigned level) {
        if (type.kind == Kind::reference) {
            return level < mostReferences ? pack(*type.target, value, level + 1)
                                          : fail(nestsTooDeep(type));
        }
        if (type.kind == Kind::boxed) {
            std::string bytes;
            putValue(bytes, *static_cast<const Value*>(value));
            out_->append(bytes.data(), bytes.size());
            return true;
        }
        if (type.kind == Kind::transient || type.plain) {
            out_->append(value, type.kind == Kind::transient ? 0 : type.size);
            return true;
        }
        return isPackedAsRun(type) ? packRun(type, value) : packChildren(type, value, level);
    }

    bool packRun(const Type& type, const void* value) {
        const std::optional<std::size_t> count = countOf(type, value);
        const void* const first = count > 0U ? elementOf(type, value, 0) : value;
        if (!count || first == nullptr) {
            return fail(valueOperationFailed(type));
        }
        putRun(first, *count, sizeOfElement(type));
        return true;
    }

    bool packChildren(const Type& type, const void* value, unsigned level) {
        Children children(type, value);
        if (!isPackedInline(type)) {
            const bool isChoice = shapeOf(type) == Shape::choice;
            out_->put(static_cast<PackedCount>(isChoice ? children.endSlot() : children.rows()));
        }
        if (isHashed(type)) {
            out_->put(bucketsOf(type, value));
        }
        for (std::size_t row = 0; row < children.rows(); ++row) {
            for (std::size_t slot = children.firstSlot(); slot < children.endSlot(); ++slot) {
                const void* const child = children.at(row, slot);
                if (children.hasFailed()) {
                    return fail(children.error());
                }
                if (!pack(*partAt(type, slot), child, level)) {
                    return false;
                }
            }
        }
        return !children.hasFailed() || fail(children.error());
    }

    PieceWriter* out_;
    Status status_;
};

}  // namespace

Packing::Packing(TypePtr type) : type_(std::move(type)), hasOrders_(holdsHashed(*type_)) {
    addParts(*type_, 0);
}

void Packing::addParts(const Type& type, std::uint32_t offset) {
    if (type.kind == Kind::transient) {
        return;
    }
    if (type.plain) {
        appendRange(flat_, {offset, flatSize_, type.size});
        flatSize_ += type.size;
    } else if (isPackedInline(type)) {
        for (const Field& field : type.fields) {
            addParts(*field.type, offset + field.offset);
        }
    } else {
        deep_.push_back({&type, offset});
        needsNoCode_ = needsNoCode_ && packsWithoutCode(type);
    }
}

Status Packing::pack(const void* first, std::size_t count, PieceWriter& flat,
                     PieceWriter& deep) const {
    if (type_->plain) {
        flat.append(first, count * flatSize_);
        return {};
    }
    Packer packer(deep);
    for (std::size_t i = 0; i < count; ++i) {
        const void* const value = offsetBy(first, i * type_->size);
        for (const CopyRange& range : flat_) {
            flat.append(offsetBy(value, range.from), range.size);
        }
        const std::size_t start = deep.size();
        for (const Part& part : deep_) {
            if (!packer.pack(*part.type, offsetBy(value, part.offset), 0)) {
                return within(packer.takeStatus().error(), type_->name, ": ");
            }
        }
        // The size comes last, since a piece cannot be written out of order.
        deep.put(static_cast<PackedCount>(deep.size() - start));
    }
    return {};
}

std::vector<Packing::Packed> Packing::split(std::string_view flat, std::string_view deep,
                                            std::size_t count) const {
    std::vector<Packed> values(count);
    for (std::size_t i = count; i-- > 0;) {
        values[i].flat = flat.data() + i * flatSize_;
        if (!type_->plain) {
            const auto size =
                ByteReader(deep.substr(deep.size() - sizeof(PackedCount))).take<PackedCount>();
            deep.remove_suffix(sizeof(PackedCount));
            values[i].deep = deep.substr(deep.size() - size);
            deep.remove_suffix(size);
        }
    }
    return values;
}

}  // namespace graft::host
