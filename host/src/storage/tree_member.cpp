#include "storage/tree_member.hpp"

#include "storage/state_stream.hpp"

namespace graft::host {

Value writeMember(const TreeMember& member) {
    Value saved = Value::Object{};
    setIfAny(saved, "parent", member.parent);
    setIfAny(saved, "scope", member.scope);
    setIfAny(saved, "key", member.key);
    setIfAny(saved, "id", member.id);
    setIfAny(saved, "name", member.name);
    if (member.layer) {
        saved.set("layer", *member.layer);
    }
    setIfAny(saved, "kind", member.kind);
    setIfAny(saved, "data", member.data);
    setIfAny(saved, "disabled", Value::List(member.disabled.begin(), member.disabled.end()));
    setIfAny(saved, "without", Value::List(member.without.begin(), member.without.end()));
    setIfAny(saved, "inactive", !member.active);
    setIfAny(saved, "removed", member.removed);
    return saved;
}

TreeMember readMember(Node saved) {
    saved.allow({"parent", "scope", "key", "id", "name", "layer", "kind", "data", "disabled",
                 "without", "inactive", "removed"});
    TreeMember member{.parent = saved["parent"].count32(),
                      .scope = saved["scope"].count32(),
                      .key = readText(saved["key"]),
                      .id = readText(saved["id"]),
                      .name = readText(saved["name"]),
                      .kind = readText(saved["kind"]),
                      .data = readText(saved["data"]),
                      .active = !saved["inactive"].flag(),
                      .removed = saved["removed"].flag()};
    if (saved["layer"]) {
        member.layer = readText(saved["layer"]);
    }
    saved["disabled"].forEach([&](Node name) { member.disabled.push_back(readText(name)); });
    saved["without"].forEach([&](Node name) { member.without.push_back(readText(name)); });
    return member;
}

}  // namespace graft::host
