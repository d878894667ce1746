// The two places that a Decoder can write to. It reads the input, and a sink makes room for what it
// has read. Each `fill` is a function that takes the sink of a child, and returns a Status.
#pragma once

#include "types/accessors.hpp"
#include "types/neutral_parts.hpp"

namespace graft::host {

/// An existing value in memory. It takes what a person or another build wrote.
struct MemorySink {
    static constexpr bool isSaved = false;

    /// Gives a container `count` default elements, or makes a choice hold that alternative. An
    /// array stays as it is. So does an optional or a choice that is right already, to keep its
    /// defaults.
    Status reset(const Type& type, std::size_t count) const {
        const bool holdsOne = shapeOf(type) == Shape::optional || shapeOf(type) == Shape::choice;
        const bool stays = !hasAccessors(type) || (holdsOne && countOf(type, address) == count);
        return stays || resetTo(type, address, count) ? Status() : valueOperationFailed(type);
    }

    template <class Fill>
    Status fillChild(const Type& type, std::size_t index, std::size_t /*slot*/, Fill fill) const {
        if (isCollection(type)) {
            return append(type, fill);
        }
        std::uint8_t bit = 0;
        void* element = &bit;
        if (!isPacked(type)) {
            element = hasAccessors(type) ? elementOf(type, address, index)
                                         : offsetBy(address, index * type.element->size);
        }
        Status status = element != nullptr ? fill(MemorySink{element}) : valueOperationFailed(type);
        if (element == &bit && !writeBit(type, address, index, bit)) {
            status = valueOperationFailed(type);
        }
        return status;
    }

    /// Whether a set has taken each element so far.
    bool holds(const Type& type, std::size_t count) const {
        return countOf(type, address) == count;
    }

    template <class Fill>
    Status append(const Type& type, Fill fill) const {
        const Result<Instance> element = Instance::make(type.element);
        const Status status = element ? fill(MemorySink{element->data()}) : element.error();
        return !status || appendTo(type, address, element->data()) ? status
                                                                   : valueOperationFailed(type);
    }

    void* address;
};

/// A neutral Value, for a type that has no code. It takes only what a save writes.
struct ValueSink {
    static constexpr bool isSaved = true;

    Status reset(const Type& type, std::size_t count) const {
        startValue(type, *value, count);
        return {};
    }

    template <class Fill>
    Status fillChild(const Type& type, std::size_t /*index*/, std::size_t slot, Fill fill) const {
        return fill(child(type, slot));
    }

    static bool holds(const Type& /*type*/, std::size_t /*count*/) { return true; }

    ValueSink child(const Type& type, std::size_t slot) const {
        return {&addChild(type, *value, slot)};
    }

    Value* value;
    /// For a struct: what its fields are if the input leaves them out. Null for the type's own.
    const Value* defaults = nullptr;
};

}  // namespace graft::host
