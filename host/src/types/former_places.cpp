#include "types/former_places.hpp"

#include "types/field_mapping.hpp"

namespace graft::host {

const Value* givenAt(const Value& written, std::span<const std::string> path) {
    const Value* part = path.empty() ? &written : written.find(path.front());
    return part != nullptr && path.size() > 1 ? givenAt(*part, path.subspan(1)) : part;
}

const Value* givenAtFormerPlace(const Type& type, const FieldMove& move, const Value& written) {
    const Value* given = givenAt(written, move.former);
    if (given == nullptr || startsWith(move.former, move.field)) {
        return given;
    }
    if (!startsWith(move.field, move.former)) {
        return givenAt(written, move.field) == nullptr ? given : nullptr;
    }
    // The field has become a struct of the same name.
    const Type& wrapper = *findField(type, move.former.front())->type;
    const auto* members = given->as<Value::Object>();
    const auto isOfWrapper = [&](const Value::Member& member) {
        return findFieldOrFormer(wrapper, member.name) != nullptr;
    };
    return members != nullptr && std::ranges::all_of(*members, isOfWrapper) ? nullptr : given;
}

bool isMadeOf(const Value& written, std::span<const Value* const> parts) {
    const auto* members = parts.empty() ? nullptr : written.as<Value::Object>();
    return std::ranges::count(parts, &written) > 0 ||
           (members != nullptr && !members->empty() &&
            std::ranges::all_of(*members, [&](const Value::Member& member) {
                return isMadeOf(member.value, parts);
            }));
}

}  // namespace graft::host
