#include "types/copy_by_parts.hpp"

#include "types/children.hpp"
#include "types/sinks.hpp"

#include <cstring>

namespace graft::host {
namespace {

Status assignPart(const Type& part, void* target, const void* source, unsigned level);

/// For a string, or a list whose plain elements follow each other.
Status assignRun(const Type& type, void* target, const void* source) {
    const std::optional<std::size_t> count = countOf(type, source);
    if (!count || !resetTo(type, target, *count)) {
        return valueOperationFailed(type);
    }
    if (*count == 0) {
        return {};
    }
    void* const to = elementOf(type, target, 0);
    const void* const from = to != nullptr ? elementOf(type, source, 0) : nullptr;
    if (from == nullptr) {
        return valueOperationFailed(type);
    }
    std::memcpy(to, from, *count * (type.element ? type.element->size : 1));
    return {};
}

Status assignFields(const Type& type, void* target, const void* source, unsigned level) {
    for (const Field& field : type.fields) {
        if (Status status = assignPart(*field.type, offsetBy(target, field.offset),
                                       offsetBy(source, field.offset), level);
            !status) {
            return status;
        }
    }
    return {};
}

Status assignChildren(const Type& type, void* target, const void* source, unsigned level) {
    Children children(type, source);
    const bool isChoice = shapeOf(type) == Shape::choice;
    if (children.hasFailed() || (isChoice && children.rows() == 0)) {
        return children.hasFailed() ? children.error() : Status();
    }
    const MemorySink sink{target};
    const std::size_t slot = children.endSlot() - 1;
    Status status = sink.reset(type, isChoice ? slot : type.key ? 0 : children.rows());
    for (std::size_t row = 0; status && row < children.rows(); ++row) {
        const void* const child = children.at(row, slot);
        if (child == nullptr) {
            return children.error();
        }
        const auto fill = [&](MemorySink to) {
            return to.address != nullptr ? assignPart(*partAt(type, slot), to.address, child, level)
                                         : valueOperationFailed(type);
        };
        status = type.key ? fill({insertInto(type, target, children.at(row, keySlot))})
                          : sink.fillChild(type, row, slot, fill);
    }
    return status;
}

Status assignPart(const Type& part, void* target, const void* source, unsigned level) {
    const Type& type = resolved(part);
    if (&type != &part && level > Type::mostValueLevels) {
        return nestsTooDeep(part);
    }
    // A C array has no operations of its own, and a family has those of its pointer.
    const bool hasOwnCopy = !type.isCopiedByParts && !type.isFamily &&
                            (type.kind != Kind::array || type.plain || type.ops.assign != nullptr);
    if (type.kind == Kind::transient || hasOwnCopy) {
        return type.kind == Kind::transient || assignValue(type, target, source)
                   ? Status()
                   : valueOperationFailed(type);
    }
    if (type.kind == Kind::codec) {
        const Result<Instance> encoded = encodeWithCodec(type, source);
        return encoded ? decodeWithCodec(type, target, *encoded) : encoded.error();
    }
    if (type.kind == Kind::string || ((type.flags & GRAFT_CONTAINER_CONTIGUOUS) != 0 &&
                                      type.element->plain && !isPacked(type))) {
        return assignRun(type, target, source);
    }
    return isStruct(type) ? assignFields(type, target, source, level + 1)
                          : assignChildren(type, target, source, level + levelsOf(type));
}

bool assignWhole(const Type& type, void* target, const void* source) try {
    const Status status = assignPart(type, target, source, 0);
    if (!status) {
        noteFailure(type, status.error());
    }
    return static_cast<bool>(status);
} catch (const std::bad_alloc&) {
    noteFailure(type, {GRAFT_ERROR_OUT_OF_MEMORY, {}});
    return false;
}

}  // namespace

bool copyByParts(const Type& type, void* target, const void* source) {
    if (!constructValue(type, target)) {
        return false;
    }
    const bool isCopied = assignWhole(type, target, source);
    if (!isCopied) {
        destroyValue(type, target);
    }
    return isCopied;
}

// The source may lie inside the target, and a failure must not leave half a tree.
bool assignByParts(const Type& type, void* target, const void* source) {
    if (!type.hasReference) {
        return assignWhole(type, target, source);
    }
    const Result<Instance> copy = Instance::make(TypePtr(TypePtr(), &type), source);
    return copy && assignWhole(type, target, copy->data());
}

}  // namespace graft::host
