// Which fields an edit of a scene has changed.
#pragma once

#include "base/text.hpp"
#include "types/type.hpp"

#include <string>

namespace graft::host {

/// The value that one text of a scene gives a struct.
struct AuthoredStruct {
    AuthoredStruct part(const Field& field) const {
        return {value->find(field.name), text != nullptr ? text->find(field.name) : nullptr};
    }

    const Value* value;
    /// The part of the value that the entry itself spells out, or null.
    const Value* text;
};

/// Calls `write(path, value)` for each field that differs. It looks into nested structs, so that an
/// edit of one coordinate leaves the others to the game. The old text is read with today's
/// defaults, which the World may never have had, so a field that is spelled out anew is compared
/// with `live`.
template <class Write>
void forEachEdited(const Type& type, AuthoredStruct before, AuthoredStruct after, const Value& live,
                   const std::string& prefix, Write write) {
    for (const Field& field : type.fields) {
        const AuthoredStruct old = before.part(field);
        const AuthoredStruct next = after.part(field);
        const Value* now = live.find(field.name);
        if (old.value == nullptr || next.value == nullptr || now == nullptr) {
            continue;
        }
        if (const Type& inner = neutralOf(*field.type); inner.kind == Kind::structure) {
            forEachEdited(inner, old, next, *now, concat(prefix, field.name, "."), write);
        } else if (*old.value != *next.value ||
                   (old.text == nullptr && next.text != nullptr && *now != *next.value)) {
            write(prefix + field.name, *next.value);
        }
    }
}

}  // namespace graft::host
