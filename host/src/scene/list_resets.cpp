#include "scene/list_resets.hpp"

#include "base/text.hpp"
#include "types/encode.hpp"
#include "value/mention.hpp"

#include <algorithm>

namespace graft::host {
namespace {

std::vector<std::string> resetFields(const Type& element, const Value::List& before,
                                     const Value::List& given) {
    std::vector<std::string> reset;
    for (std::size_t i = 0; i < std::min(before.size(), given.size()); ++i) {
        for (const Field& field : element.fields) {
            const Value* const was = before[i].find(field.name);
            const Value* const fallback = element.defaults.find(field.name);
            const auto isGiven = [&](const std::string& name) {
                return given[i].find(name) != nullptr;
            };
            if (was != nullptr && fallback != nullptr && *was != *fallback &&
                given[i].as<Value::Object>() != nullptr && !isGiven(field.name) &&
                std::ranges::none_of(field.formerNames, isGiven)) {
                reset.push_back(concat("[", i, "].", field.name, " to ", mention(*fallback)));
            }
        }
    }
    return reset;
}

}  // namespace

void findListResets(const Type& type, const void* value, const Value& content,
                    const std::function<void(const Value&, const std::string&)>& warn) {
    for (const Field& field : type.fields) {
        const Value* const given = content.find(field.name);
        const void* const part = offsetBy(value, field.offset);
        if (given != nullptr && field.type->kind == Kind::structure) {
            findListResets(*field.type, part, *given, warn);
        }
        if (given == nullptr || given->as<Value::List>() == nullptr || !isSequence(*field.type) ||
            !hasAccessors(*field.type) || isSet(*field.type)) {
            continue;
        }
        const Type& element = resolved(*field.type->element);
        const Result<Value> before = isStruct(element) ? encode(*field.type, part) : Error();
        const std::vector<std::string> reset =
            before ? resetFields(element, *before->as<Value::List>(), *given->as<Value::List>())
                   : std::vector<std::string>();
        if (!reset.empty()) {
            warn(*given,
                 concat("this replaces the prefab's list, and so resets ", join(reset, ", "),
                        R"(; to change only some fields, write {"0": {...}})"));
        }
    }
}

}  // namespace graft::host
