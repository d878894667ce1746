// Which part of an earlier build's type each part of a later one descends from.
#pragma once

#include "schema/type.hpp"

namespace graft::host {

/// The field of `from` whose data belongs in `field` of `to`, or null. It has the same name, or
/// either declares the other's as a former one: going back to an older build takes a rename back.
///
/// The same for the alternatives of variants. They are named by their types, so one that is no
/// struct may also have been retyped in its place.
const Field* sourceOf(const Field& field, const Type& to, const Type& from);

/// The type without the codecs and optionals around it, which neutral values do not show.
const Type& coreOf(const Type& type);

inline bool isSequence(const Type& type) {
    return type.kind == Kind::array || type.kind == Kind::list;
}

/// Also while it is parked.
inline bool isStruct(const Type& type) {
    return type.kind == Kind::structure || type.kind == Kind::boxed;
}

}  // namespace graft::host
