#include "binding.hpp"

#include "fields.hpp"
#include "json_parts.hpp"
#include "unknown_keys.hpp"

namespace graft::sandbox {

using host::Value;

namespace {

/// The last of the value's texts that is one of those words, or null.
const Meanings::value_type* meaningIn(Value value, const Meanings& meanings) {
    const Meanings::value_type* found = nullptr;
    forEachLeaf(value, [&](const Value& leaf) {
        const auto* text = leaf.as<std::string>();
        found = text != nullptr && meanings.contains(*text) ? &*meanings.find(*text) : found;
    });
    return found;
}

}  // namespace

Value asEntry(const Value& owner, std::string_view section) {
    return section == "components" ? owner
                                   : Value::Object{{"components", memberOrNull(owner, section)}};
}

std::vector<std::string> bindReferences(const host::Survey& survey,
                                        const host::Survey::SceneInfo& scene,
                                        const Meanings& meanings, Value& owner,
                                        std::string_view section) {
    std::vector<std::string> doubts;
    Value* values = owner.find(section);
    auto* members = values != nullptr ? values->as<Value::Object>() : nullptr;
    for (std::size_t i = 0; members != nullptr && i < members->size(); ++i) {
        const std::string& type = (*members)[i].name;
        Value& spelled = (*members)[i].value;
        if (meaningIn(spelled, meanings) == nullptr) {
            continue;
        }
        const auto doubt = [&](const Value& unknown) {
            if (const auto* meaning = meaningIn(unknown, meanings)) {
                doubts.push_back("\"" + meaning->first + "\" in parked data of " + type +
                                 " may be a reference, and no longer names the same actor");
            }
        };
        const auto bind = [&](host::Schema::Kind kind, Value& leaf) {
            if (kind == host::Schema::Kind::actor && meaningIn(leaf, meanings) != nullptr) {
                leaf = Value::Handle{meaningIn(leaf, meanings)->second};
            }
        };
        const host::Result<host::Schema> schema = survey.schemaOf(survey.presentName(type));
        if (!schema) {
            doubt(spelled);
        } else if (isOwnForm(spelled, *schema)) {
            const host::Result<Value> whole =
                survey.authoredValue(scene, asEntry(owner, section), type, {}, Value::Object{});
            spelled = whole ? *whole : spelled;
        } else {
            forEachField(*schema, {}, spelled, bind);
            forEachUnknown(*schema, spelled, doubt);
        }
    }
    return doubts;
}

}  // namespace graft::sandbox
