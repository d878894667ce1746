#pragma once

#include "types/field_path.hpp"
#include "types/numbers.hpp"

#include <limits>

namespace graft::host {

/// Reads a number, a boolean or an enum that lies in a struct, or in the structs in it. It calls no
/// plugin. It lasts as long as the type.
class NumberReader {
public:
    NumberReader() = default;
    NumberReader(const Type& type, std::string_view path) {
        const FieldPlace place = findPlace(type, path);
        const Kind kind = place.type != nullptr ? place.type->kind : Kind::transient;
        place_ = kind <= Kind::real || kind == Kind::enumeration ? place : FieldPlace();
    }

    /// Whether the path leads to such a field.
    explicit operator bool() const { return place_.type != nullptr; }

    /// NaN without such a field, or if `whole` is null.
    template <class Real>
    Real read(const void* whole) const {
        if (whole == nullptr || place_.type == nullptr) {
            return std::numeric_limits<Real>::quiet_NaN();
        }
        const void* const address = offsetBy(whole, place_.offset);
        if (place_.type->kind == Kind::real) {
            return place_.type->size == sizeof(float) ? static_cast<Real>(load<float>(address))
                                                      : static_cast<Real>(load<double>(address));
        }
        const Type& integer = place_.type->element ? *place_.type->element : *place_.type;
        const std::uint64_t bits = loadBits(integer, address);
        return integer.kind == Kind::signedInteger
                   ? static_cast<Real>(static_cast<std::int64_t>(bits))
                   : static_cast<Real>(bits);
    }

private:
    FieldPlace place_;
};

}  // namespace graft::host
