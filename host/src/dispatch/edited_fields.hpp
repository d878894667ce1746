// Which fields an edit of a scene has changed.
#pragma once

#include "platform/text.hpp"
#include "schema/type.hpp"

#include <string>

namespace graft::host {

/// One struct, as a text of the scene makes it.
struct Wording {
    Wording part(const Field& field) const {
        return {value->find(field.name), text != nullptr ? text->find(field.name) : nullptr};
    }

    const Value* value;
    /// What its own entry spells out of it. Null if nothing.
    const Value* text;
};

/// Calls `write(path, value)` for each field that differs. It looks into nested structs, so that an
/// edit of one coordinate leaves the others to the game. The old text is read with today's
/// defaults, which the World may never have had, so a field that is spelled out anew is compared
/// with `live`.
template <class Write>
void forEachEdited(const Type& type, Wording before, Wording after, const Value& live,
                   const std::string& prefix, Write write) {
    for (const Field& field : type.fields) {
        const Wording old = before.part(field);
        const Wording next = after.part(field);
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
