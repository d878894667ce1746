// Reaching into a plugin's containers and codecs. Each gives nothing, null or false if the plugin's
// code throws or crashes; `valueOperationFailed` then has the error.
#pragma once

#include "types/instance.hpp"
#include "types/type.hpp"

#include <optional>

namespace graft::host {

inline constexpr const char* accessorCall = "an accessor";

inline std::optional<std::size_t> countOf(const Type& type, const void* container) {
    std::size_t count = 0;
    return callOwner(type, accessorCall, [&] { count = type.container.count(container); })
               ? std::optional(count)
               : std::nullopt;
}

inline bool resetTo(const Type& type, void* container, std::size_t count) {
    return callOwner(type, accessorCall, [&] { return type.container.reset(container, count); });
}

/// For both reading and writing. The call itself changes nothing.
inline void* elementOf(const Type& type, const void* container, std::size_t index) {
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

/// Whether it is a list of booleans that is stored as bits, and needs `readBit` and `writeBit`.
inline bool isPacked(const Type& type) {
    return type.kind == Kind::list && type.container.element == nullptr;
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
