#include "scene/binding.hpp"

#include "scene/fields.hpp"
#include "scene/json_parts.hpp"
#include "scene/unknown_keys.hpp"

namespace graft::tools {

using host::Value;

namespace {

/// The entry of `actorNames` for the last of the value's strings that has one, or null.
const ActorNames::value_type* findNameIn(Value value, const ActorNames& actorNames) {
    const ActorNames::value_type* found = nullptr;
    forEachLeaf(value, [&](const Value& leaf) {
        const auto* text = leaf.as<std::string>();
        found = text != nullptr && actorNames.contains(*text) ? &*actorNames.find(*text) : found;
    });
    return found;
}

}  // namespace

Value asEntry(const Value& owner, std::string_view section) {
    if (section == "components") {
        return owner;
    }
    return Value::Object{{"components", memberOrNull(owner, section)}};
}

std::vector<std::string> bindReferences(const host::Survey& survey,
                                        const host::Survey::SceneInfo& scene,
                                        const ActorNames& actorNames, Value& owner,
                                        std::string_view section) {
    std::vector<std::string> problems;
    Value* values = owner.find(section);
    auto* members = values != nullptr ? values->as<Value::Object>() : nullptr;
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        const std::string& type = (*members)[i].name;
        Value& json = (*members)[i].value;
        if (findNameIn(json, actorNames) == nullptr) {
            continue;
        }
        const auto addProblem = [&](const Value& unknown) {
            if (const auto* match = findNameIn(unknown, actorNames)) {
                problems.push_back("\"" + match->first + "\" in parked data of " + type +
                                   " may be a reference, and no longer names the same actor");
            }
        };
        const auto bind = [&](host::Schema::Kind kind, Value& leaf) {
            if (kind == host::Schema::Kind::actor && findNameIn(leaf, actorNames) != nullptr) {
                leaf = Value::Handle{findNameIn(leaf, actorNames)->second};
            }
        };
        const host::Result<host::Schema> schema = survey.schemaOf(survey.presentName(type));
        if (!schema) {
            addProblem(json);
        } else if (isOwnForm(json, *schema)) {
            const host::Result<Value> whole =
                survey.authoredValue(scene, asEntry(owner, section), type, {}, Value::Object{});
            json = whole ? *whole : json;
        } else {
            forEachField(*schema, {}, json, bind);
            forEachUnknown(*schema, json, addProblem);
        }
    }
    return problems;
}

}  // namespace graft::tools
