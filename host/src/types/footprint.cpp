#include "types/footprint.hpp"

#include "types/accessors.hpp"
#include "types/children.hpp"

namespace graft::host {
namespace {

/// What a Codec owns cannot be worked out from what it encodes to.
bool mayOwnMemory(const Type& type) {
    return !type.plain && type.kind != Kind::codec;
}

template <class Visit>
void forEachContainerInParts(const Type& type, std::size_t offset, const Visit& visit);

/// Calls `visit(type, offset)` for the containers and references in a value's own bytes. It is
/// inlined, so that a plain part or a container costs no call.
template <class Visit>
[[gnu::always_inline]] inline void forEachContainer(const Type& type, std::size_t offset,
                                                    const Visit& visit) {
    if (mayOwnMemory(type)) {
        hasAccessors(type) || type.target ? visit(type, offset)
                                          : forEachContainerInParts(type, offset, visit);
    }
}

template <class Visit>
void forEachContainerInParts(const Type& type, std::size_t offset, const Visit& visit) {
    if (type.kind == Kind::structure) {
        for (const Field& field : type.fields) {
            forEachContainer(*field.type, offset + field.offset, visit);
        }
    } else if (isSequence(type)) {
        for (std::size_t i = 0; i < type.length; ++i) {
            forEachContainer(*type.element, offset + i * type.element->size, visit);
        }
    }
}

bool isOnHeap(const Type& type) {
    return type.isFamily || (type.flags & GRAFT_CONTAINER_POINTER) != 0;
}

/// What each element of a list or a map takes outside the container's own bytes.
std::size_t bytesOfElement(const Type& container) {
    constexpr std::size_t bytesOfLinks = 48;
    return container.element->size + (container.key || isCollection(container) ? bytesOfLinks : 0) +
           (container.key ? container.key->size : 0);
}

/// `depth` counts the references that have been followed.
std::size_t ownedAt(const Type& type, const void* value, unsigned depth);

[[gnu::always_inline]] inline std::size_t ownedByChild(const Type& part, const void* child,
                                                       unsigned depth) {
    if (child == nullptr) {
        return 0;
    }
    return part.kind == Kind::string ? countOf(part, child).value_or(0)
                                     : ownedAt(part, child, depth);
}

/// For a map or a collection.
std::size_t ownedByEntries(const Type& type, const void* map, unsigned depth) {
    Children children(type, map);
    std::size_t bytes = children.rows() * bytesOfElement(type);
    for (std::size_t slot = 0; slot < children.endSlot(); ++slot) {
        const Type& part = *partAt(type, slot);
        for (std::size_t row = 0; mayOwnMemory(part) && row < children.rows(); ++row) {
            bytes += ownedByChild(part, children.at(row, slot), depth);
        }
    }
    return bytes;
}

/// For a list, an optional or a choice. Their children all have one slot.
std::size_t ownedByElements(const Type& type, const void* container, unsigned depth) {
    const ChildRange range = childRangeOf(type, container);
    if (range.rows == 0) {
        return 0;
    }
    const Type& part = *partAt(type, range.firstSlot);
    std::size_t bytes = isSequence(type) || isOnHeap(type) ? range.rows * part.size : 0;
    for (std::size_t row = 0; row < range.rows && mayOwnMemory(part); ++row) {
        bytes += ownedByChild(part, elementOf(type, container, row), depth);
    }
    return bytes;
}

std::size_t ownedAt(const Type& type, const void* value, unsigned depth) {
    std::size_t bytes = 0;
    forEachContainer(type, 0, [&](const Type& container, std::size_t offset) {
        const void* const address = offsetBy(value, offset);
        if (container.target) {
            bytes +=
                depth < Type::mostValueLevels ? ownedAt(*container.target, address, depth + 1) : 0;
        } else if (container.hasNonPlainPart || isOnHeap(container)) {
            bytes += container.key || isCollection(container)
                         ? ownedByEntries(container, address, depth)
                         : ownedByElements(container, address, depth);
        } else if (container.kind == Kind::string || holdsElements(container)) {
            const std::size_t each = container.element ? bytesOfElement(container) : 1;
            bytes += each * countOf(container, address).value_or(0);
        }
    });
    return bytes;
}

/// Moving out of a container takes its storage, and leaves it valid to assign to.
void freeContainer(const Type& type, void* container) try {
    if (const ValueMemory spare(type, 1);
        type.ops.move != nullptr && moveValue(type, spare.data(), container)) {
        destroyValue(type, spare.data());
    }
} catch (const std::bad_alloc&) {
    // It keeps its storage, and is as good as before.
}

/// For a string, or a list of plain elements.
[[gnu::always_inline]] inline void freeIfShrinking(const Type& type, void* container,
                                                   const void* next) {
    const std::size_t count = countOf(type, container).value_or(0);
    if (count > 0 && countOf(type, next).value_or(count) < count) {
        freeContainer(type, container);
    }
}

/// For a list, an optional or a choice.
[[gnu::always_inline]] inline void freeShrinkingElements(const Type& type, void* container,
                                                         const void* next) {
    const ChildRange before = childRangeOf(type, container);
    const ChildRange after = childRangeOf(type, next);
    if (after.rows < before.rows && !after.hasFailed && isSequence(type) && !type.holdsTransient) {
        freeContainer(type, container);
        return;
    }
    const Type& part = *partAt(type, before.firstSlot);
    const bool looksInside = before.firstSlot == after.firstSlot && mayOwnMemory(part);
    const std::size_t rows = looksInside ? std::min(before.rows, after.rows) : 0;
    for (std::size_t row = 0; row < rows; ++row) {
        void* const child = elementOf(type, container, row);
        if (const void* successor = child != nullptr ? elementOf(type, next, row) : nullptr) {
            part.kind == Kind::string ? freeIfShrinking(part, child, successor)
                                      : freeShrinking(part, child, successor);
        }
    }
}

}  // namespace

std::size_t ownedBytes(const Type& type, const void* value) {
    return ownedAt(type, value, 0);
}

void freeShrinking(const Type& type, void* value, const void* next) {
    forEachContainer(type, 0, [&](const Type& container, std::size_t offset) {
        if (container.key || isCollection(container) || container.target) {
            return;  // Assigning it makes its entries anew.
        }
        void* const address = offsetBy(value, offset);
        if (container.hasNonPlainPart) {
            freeShrinkingElements(container, address, offsetBy(next, offset));
        } else if (container.kind == Kind::string || isSequence(container)) {
            freeIfShrinking(container, address, offsetBy(next, offset));
        }
    });
}

void freeContainers(const Type& type, void* value) {
    forEachContainer(type, 0, [&](const Type& container, std::size_t offset) {
        if (!container.holdsTransient && !container.target) {
            freeContainer(container, offsetBy(value, offset));
        }
    });
}

}  // namespace graft::host
