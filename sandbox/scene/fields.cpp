#include "fields.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

using host::Schema;
using host::Value;

/// A form that only the component's own decoder reads cannot be added to.
bool canBeAddedTo(const Value& target, const Value& live, const Schema& schema) {
    const auto* spelled = target.as<Value::Object>();
    const auto isField = [&](const Value::Member& member) {
        return live.find(member.name) != nullptr;
    };
    return spelled != nullptr && schema.kind == Schema::Kind::structure &&
           (!schema.decodesItself || std::ranges::all_of(*spelled, isField));
}

}  // namespace

void writeFields(Value& target, const Value& live, const Schema& schema,
                 const Edits::Fields& fields) {
    if (!fields.empty() && !canBeAddedTo(target, live, schema)) {
        target = live;
        return;
    }
    for (std::size_t i = 0; i < schema.names.size(); ++i) {
        const std::string& name = schema.names[i];
        const Value* value = live.find(name);
        if (value == nullptr || !(fields.contains("") || fields.contains(name))) {
            continue;
        }
        for (const std::string& former : schema.parts[i].formerNames) {
            if (live.find(former) == nullptr) {
                target.erase(former);
            }
        }
        if (Value* spelled = target.find(name)) {
            writeFields(*spelled, *value, schema.parts[i], {""});
        } else {
            target.set(name, *value);
        }
    }
}

}  // namespace graft::sandbox
