#include "persist/contact_values.hpp"

#include "persist/save_reader.hpp"
#include "persist/spelling.hpp"

namespace graft::host {
namespace {

/// By GraftColliderKind.
constexpr auto colliderNames = std::to_array<std::string_view>({"dynamic", "static", "trigger"});

Value writeCollider(const GraftCollider& collider) {
    return Value::Object{
        {"actor", Value::Handle{collider.actor}},
        {"id", collider.id},
        {"kind",
         std::string(
             colliderNames[std::min<GraftColliderKind>(collider.kind, GRAFT_COLLIDER_TRIGGER)])}};
}

GraftCollider readCollider(Node node) {
    node.allow({"actor", "id", "kind"});
    return {readHandle(node["actor"]), node["id"].count32(),
            static_cast<GraftColliderKind>(readChoice(node["kind"], colliderNames))};
}

}  // namespace

Value toValue(GraftVec3 vector) {
    return Value::List{vector.x, vector.y, vector.z};
}

GraftVec3 readVector(Node node) {
    const std::span<const Value> parts = node.elements();
    if (parts.size() != 3) {
        node.expected("three numbers");
        return {};
    }
    return {readFloat(node.at(parts[0])), readFloat(node.at(parts[1])),
            readFloat(node.at(parts[2]))};
}

Value toValue(const GraftContact& contact) {
    return Value::Object{{"first", writeCollider(contact.first)},
                         {"second", writeCollider(contact.second)},
                         {"point", toValue(contact.point)},
                         {"normal", toValue(contact.normal)},
                         {"depth", contact.depth}};
}

GraftContact readContact(Node node) {
    return {sizeof(GraftContact),      readCollider(node["first"]), readCollider(node["second"]),
            readVector(node["point"]), readVector(node["normal"]),  readFloat(node["depth"])};
}

}  // namespace graft::host
