// Reaching into a plugin's containers and codecs. Each gives nothing, null or false if the plugin's
// code throws or crashes; `valueOperationFailed` then has the error.
#pragma once

#include "types/instance.hpp"
#include "types/subclasses.hpp"
#include "types/type.hpp"

#include <optional>

namespace graft::host {

inline constexpr const char* accessorCall = "an accessor";

inline std::optional<std::size_t> countOf(const Type& type, const void* container) {
    if (type.isFamily) {
        const std::optional<FoundObject> found = findObject(type, container);
        return found ? std::optional(found->slot) : std::nullopt;
    }
    std::size_t count = 0;
    return callOwner(type, accessorCall, [&] { count = type.container.count(container); })
               ? std::optional(count)
               : std::nullopt;
}

inline bool resetTo(const Type& type, void* container, std::size_t count) {
    if (type.isFamily) {
        return emplaceObject(type, container, count);
    }
    // A polymorphic pointer gets its object from its family, and a collection from `appendTo`.
    count = type.container.element != nullptr || type.container.readBit != nullptr ? count : 0;
    return callOwner(type, accessorCall, [&] { return type.container.reset(container, count); });
}

/// For both reading and writing. The call itself changes nothing.
inline void* elementOf(const Type& type, const void* container, std::size_t index) {
    if (type.container.element == nullptr) {
        return type.isFamily ? findObject(type, container).value_or(FoundObject()).address
                             : const_cast<void*>(container);
    }
    void* element = nullptr;
    callOwner(type, accessorCall,
              [&] { element = type.container.element(const_cast<void*>(container), index); });
    return element;
}

inline bool entriesOf(const Type& type, const void* map, const void** keys, const void** values) {
    return callOwner(type, accessorCall, [&] { type.container.entries(map, keys, values); });
}

inline void* insertInto(const Type& type, void* map, const void* key) {
    void* value = nullptr;
    return callOwner(type, accessorCall, [&] { return type.container.insert(map, key, &value); })
               ? value
               : nullptr;
}

/// Whether it is a list with no access by index, which needs `entriesOf` and `appendTo`.
inline bool isCollection(const Type& type) {
    return type.kind == Kind::list && type.container.element == nullptr &&
           type.container.append != nullptr;
}

/// It may gut `element`.
inline bool appendTo(const Type& type, void* list, void* element) {
    return callOwner(type, accessorCall, [&] { return type.container.append(list, element); });
}

/// Whether it is a list of booleans that is stored as bits, and needs `readBit` and `writeBit`.
inline bool isPacked(const Type& type) {
    return type.kind == Kind::list && type.container.element == nullptr &&
           type.container.append == nullptr;
}

inline bool readBit(const Type& type, const void* list, std::size_t index, std::uint8_t& bit) {
    return callOwner(type, accessorCall, [&] { bit = type.container.readBit(list, index); });
}

inline bool writeBit(const Type& type, void* list, std::size_t index, std::uint8_t bit) {
    return callOwner(type, accessorCall, [&] { type.container.writeBit(list, index, bit); });
}

/// Both fail with GRAFT_ERROR_BAD_VALUE, because the Codec may have rejected the value.
Result<Instance> encodeWithCodec(const Type& codec, const void* value);
Status decodeWithCodec(const Type& codec, void* target, const Instance& encoded);

}  // namespace graft::host
