// The two ways back from packed bytes: into memory, and to a neutral value.
#include "base/text.hpp"
#include "types/accessors.hpp"
#include "types/encode.hpp"
#include "types/hash_order.hpp"
#include "types/neutral_parts.hpp"
#include "types/packing.hpp"
#include "types/sinks.hpp"
#include "value/bytes.hpp"

#include <cstring>

namespace graft::host {
namespace {

Status unpackPart(const Type& part, ByteReader& bytes, void* target);

Status unpackRun(const Type& type, ByteReader& bytes, void* target) {
    const auto count = bytes.take<PackedCount>();
    const std::string_view run = bytes.bytes(count * sizeOfElement(type));
    void* const first = !resetTo(type, target, count) ? nullptr
                        : count != 0                  ? elementOf(type, target, 0)
                                                      : target;
    if (first == nullptr) {
        return valueOperationFailed(type);
    }
    run.copy(static_cast<char*>(first), run.size());
    return {};
}

/// For a part that has to be made outside its owner.
Result<Instance> unpackAlone(const TypePtr& type, ByteReader& bytes) {
    Result<Instance> made = Instance::make(type);
    const Status status = made ? unpackPart(*type, bytes, made->data()) : Status();
    return status ? std::move(made) : status.error();
}

Status unpackEntry(const Type& map, ByteReader& bytes, void* target) {
    const Result<Instance> key = unpackAlone(map.key, bytes);
    void* const value = key ? insertInto(map, target, key->data()) : nullptr;
    return value != nullptr ? unpackPart(*map.element, bytes, value)
           : key            ? valueOperationFailed(map)
                            : key.error();
}

Status unpackChildren(const Type& type, ByteReader& bytes, void* target) {
    const auto count = bytes.take<PackedCount>();
    bytes.bytes(isHashed(type) ? sizeof(Buckets) : 0);
    if (type.kind == Kind::codec) {
        const Result<Instance> encoded = unpackAlone(type.element, bytes);
        return encoded ? decodeWithCodec(type, target, *encoded) : encoded.error();
    }
    const bool isChoice = shapeOf(type) == Shape::choice;
    if (isChoice && count == 0) {
        return {};
    }
    const MemorySink sink{target};
    const std::size_t slot = isChoice ? count - 1 : 0;
    Status status = sink.reset(type, isChoice ? slot : type.key ? 0 : count);
    for (std::size_t row = 0; status && row < (isChoice ? 1 : count); ++row) {
        status = type.key ? unpackEntry(type, bytes, target)
                          : sink.fillChild(type, row, slot, [&](MemorySink child) {
                                return child.address != nullptr
                                           ? unpackPart(*partAt(type, slot), bytes, child.address)
                                           : valueOperationFailed(type);
                            });
    }
    return status;
}

Status unpackPart(const Type& part, ByteReader& bytes, void* target) {
    const Type& type = resolved(part);
    if (type.kind == Kind::boxed) {
        *static_cast<Value*>(target) = bytes.value();
        return {};
    }
    if (type.kind == Kind::transient || type.plain) {
        bytes.bytes(type.kind == Kind::transient ? 0 : type.size)
            .copy(static_cast<char*>(target), type.size);
        return {};
    }
    if (!isPackedInline(type)) {
        return isPackedAsRun(type) ? unpackRun(type, bytes, target)
                                   : unpackChildren(type, bytes, target);
    }
    Status status;
    for (auto field = type.fields.begin(); status && field != type.fields.end(); ++field) {
        status = unpackPart(*field->type, bytes, offsetBy(target, field->offset));
    }
    return status;
}

/// Gives what `encode` gives for the value that was packed.
class NeutralUnpacker {
public:
    explicit NeutralUnpacker(Packing::Packed packed) : flat_(packed.flat), deep_(packed.deep) {}

    /// `isInline` says that no container lies around the part, so its plain fields are flat.
    Status read(const Type& type, bool isInline, unsigned level, Value& result,
                Value::List& orders) {
        if (type.kind == Kind::reference) {
            return level > Type::mostValueLevels ? nestsTooDeep(type)
                                                 : read(*type.target, false, level, result, orders);
        }
        if (type.kind == Kind::boxed || type.kind == Kind::transient) {
            result = type.kind == Kind::boxed ? deep_.value() : Value::Object{};
            return {};
        }
        if (type.plain) {
            Result<Value> value = encode(type, isInline ? std::exchange(flat_, flat_ + type.size)
                                                        : deep_.bytes(type.size).data());
            result = value ? std::move(*value) : Value();
            return value ? Status() : value.error();
        }
        if (type.kind == Kind::string) {
            result = std::string(deep_.bytes(deep_.take<PackedCount>()));
            return {};
        }
        level += type.isFamily ? 1 : levelsOf(type);
        return isPackedInline(type) ? readFields(type, isInline, level, result, orders)
                                    : readChildren(type, level, result, orders);
    }

private:
    Status readFields(const Type& type, bool isInline, unsigned level, Value& result,
                      Value::List& orders) {
        startValue(type, result, 1);
        Status status;
        for (std::size_t slot = 0; status && slot < type.fields.size(); ++slot) {
            if (const Type& part = *type.fields[slot].type; part.kind != Kind::transient) {
                status = read(part, isInline, level, addChild(type, result, slot), orders);
            }
        }
        return status;
    }

    Status readChildren(const Type& type, unsigned level, Value& result, Value::List& orders) {
        const auto count = deep_.take<PackedCount>();
        const bool isChoice = shapeOf(type) == Shape::choice;
        const std::size_t rows = isChoice ? std::min<std::size_t>(count, 1) : count;
        const std::size_t first = isChoice ? count - rows : 0;
        const Buckets buckets = isHashed(type) ? deep_.take<Buckets>() : Buckets();
        std::vector<Value::List> ordersByRow(isHashed(type) ? rows : 0);
        startValue(type, result, rows);
        for (std::size_t row = 0; row < rows; ++row) {
            Value::List ofKey;
            Value::List& ofElement = isHashed(type) ? ordersByRow[row] : orders;
            Status status = read(*partAt(type, first), false, level, addChild(type, result, first),
                                 type.key || isHashed(type) ? ofKey : ofElement);
            if (status && type.key) {
                status = read(*type.element, false, level, addChild(type, result, 1), ofElement);
            }
            if (!status) {
                return status;
            }
        }
        if (isHashed(type)) {
            addOrders(type, *result.as<Value::List>(), buckets, ordersByRow, orders);
        }
        sortUnordered(type, result);
        return {};
    }

    const char* flat_;
    ByteReader deep_;
};

}  // namespace

void Packing::unpackFlat(const char* flat, void* first, std::size_t count) const {
    if (type_->plain) {
        std::memcpy(first, flat, count * flatSize_);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        for (const CopyRange& range : flat_) {
            std::memcpy(offsetBy(first, i * type_->size + range.from),
                        flat + i * flatSize_ + range.to, range.size);
        }
    }
}

Status Packing::unpack(Packed packed, void* value) const {
    unpackFlat(packed.flat, value);
    ByteReader bytes(packed.deep);
    for (const Part& part : deep_) {
        if (const Status status = unpackPart(*part.type, bytes, offsetBy(value, part.offset));
            !status) {
            return within(status.error(), type_->name, ": ");
        }
    }
    return {};
}

Result<Value> Packing::unpackNeutral(Packed packed) const {
    Value value;
    Value::List orders;
    if (const Status status = NeutralUnpacker(packed).read(*type_, true, 0, value, orders);
        !status) {
        return within(status.error(), type_->name, ": ");
    }
    attachOrders(value, std::move(orders));
    return value;
}

}  // namespace graft::host
