// Reading and writing a part of a struct by a path such as "stats.speed" or "items[2].name".
#pragma once

#include "types/decoder.hpp"
#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <string_view>

namespace graft::host {

/// The part of `whole` at `path`. If there is none it is null, and `path` is what was not found.
const Value* followPath(const Value& whole, std::string_view& path);

/// The path with each former name of a field replaced by the present one.
std::string followRenames(const Type& type, std::string_view path);

/// The type of the part at `path`, without the optionals and codecs around it. Null if only a value
/// could tell.
const Type* typeAtPath(const Type& type, std::string_view path);

/// A number that lies in a struct itself, or in the structs in it. It is reached without
/// allocating, as animation and scripts need it in every frame.
struct FieldPlace {
    /// Null if the path leads to no such field.
    const Type* type = nullptr;
    std::size_t offset = 0;

    /// False, with nothing changed, if the value does not fit.
    bool store(void* whole, const Value& value) const;
};
FieldPlace findNumber(const Type& type, std::string_view path);
/// `findNumber` for a field of any kind. `store` works only for numbers.
FieldPlace findPlace(const Type& type, std::string_view path);

/// An empty path gives the whole value.
Result<Value> readPath(const Type& type, const void* address, std::string_view path);

/// The part must exist. On failure the target is valid but may be partly written.
Status writePath(const Type& type, void* address, std::string_view path, const Value& value,
                 Decoder& decoder);

}  // namespace graft::host
