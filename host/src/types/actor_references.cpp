#include "types/actor_references.hpp"

#include "types/decoder.hpp"
#include "types/encode.hpp"

namespace graft::host {
namespace {

bool mayReferToActors(const Type& type) {
    return type.kind == Kind::actor || type.hasReference ||
           (type.kind != Kind::transient && anyPart(type, mayReferToActors));
}

/// Gives whether any has changed.
bool mapHandles(Value& value, const ActorMapping& mapping) {
    bool changed = false;
    if (auto* handle = value.as<Value::Handle>(); handle != nullptr && handle->actor != 0) {
        const GraftActor next = mapping(handle->actor);
        changed = std::exchange(handle->actor, next) != next;
    } else if (auto* elements = value.as<Value::List>()) {
        for (Value& element : *elements) {
            changed = mapHandles(element, mapping) || changed;
        }
    } else if (auto* members = value.as<Value::Object>()) {
        for (Value::Member& member : *members) {
            changed = mapHandles(member.value, mapping) || changed;
        }
    }
    return changed;
}

}  // namespace

Status mapActors(const Type& type, void* value, const ActorMapping& mapping) {
    if (type.kind == Kind::actor) {
        GraftActor& actor = *static_cast<GraftActor*>(value);
        actor = actor != 0 ? mapping(actor) : 0;
        return {};
    }
    if (type.kind == Kind::structure) {
        Status status;
        for (const Field& field : type.fields) {
            status =
                status ? mapActors(*field.type, offsetBy(value, field.offset), mapping) : status;
        }
        return status;
    }
    if (!mayReferToActors(type)) {
        return {};
    }
    // A reference may be a key, so the container is built anew.
    Result<Value> neutral = encode(type, value);
    if (!neutral) {
        return neutral.error();
    }
    return mapHandles(*neutral, mapping) ? Decoder().decode(type, value, *neutral, type.name)
                                         : Status();
}

}  // namespace graft::host
