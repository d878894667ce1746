// Reaching into the JSON of a scene or of a value.
#pragma once

#include <graft/host/value.hpp>
#include <graft/tools/members.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace graft::tools {

/// The member, which is set to `otherwise` if it is missing or null.
inline host::Value& memberOf(host::Value& object, std::string_view name,
                             host::Value otherwise = host::Value::Object{}) {
    if (memberOrNull(object, name).isNull()) {
        object.set(name, std::move(otherwise));
    }
    return *object.find(name);
}

inline bool isListed(const host::Value& object, std::string_view list, const std::string& name) {
    const auto* names = memberOrNull(object, list).as<host::Value::List>();
    return names != nullptr && std::ranges::count(*names, host::Value(name)) != 0;
}

/// Removes the first name or index from a path such as "bag[2].name".
inline std::string_view takeStep(std::string_view& path) {
    const std::string_view step = path.substr(0, path.find_first_of(".[]"));
    path.remove_prefix(std::min(path.find_first_not_of(".[]", step.size()), path.size()));
    return step;
}

/// Calls `visit(Value&)` for all that is no list or object.
template <class Visitor>
void forEachLeaf(host::Value& value, const Visitor& visit) {
    if (auto* list = value.as<host::Value::List>()) {
        for (host::Value& element : *list) {
            forEachLeaf(element, visit);
        }
    } else if (auto* object = value.as<host::Value::Object>()) {
        for (host::Value::Member& member : *object) {
            forEachLeaf(member.value, visit);
        }
    } else {
        visit(value);
    }
}

/// Calls `visit(Value&, GraftActor)` for each handle that is not null.
template <class Visitor>
void forEachHandle(host::Value& value, const Visitor& visit) {
    forEachLeaf(value, [&](host::Value& leaf) {
        if (const auto* handle = leaf.as<host::Value::Handle>();
            handle != nullptr && handle->actor != 0) {
            visit(leaf, GraftActor{handle->actor});
        }
    });
}

}  // namespace graft::tools
