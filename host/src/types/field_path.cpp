#include "types/field_path.hpp"

#include "base/text.hpp"
#include "types/encode.hpp"
#include "types/field_mapping.hpp"
#include "types/numbers.hpp"

namespace graft::host {
namespace {

constexpr std::string_view separators = ".[]";

/// Removes the first name or index from `path`, and returns it.
std::string_view takeStep(std::string_view& path) {
    const std::size_t end = std::min(path.find_first_of(separators), path.size());
    const std::string_view step = path.substr(0, end);
    path.remove_prefix(std::min(path.find_first_not_of(separators, end), path.size()));
    return step;
}

/// The member whose name the path starts with. A name may have dots, and the longest wins.
const Value* takeMember(const Value::Object& members, std::string_view& path) {
    const Value::Member* best = nullptr;
    for (const Value::Member& member : members) {
        const std::size_t length = member.name.size();
        if (length > 0 && path.starts_with(member.name) &&
            (length == path.size() || path.find_first_of(separators, length) == length) &&
            (best == nullptr || length > best->name.size())) {
            best = &member;
        }
    }
    if (best == nullptr) {
        return nullptr;
    }
    path.remove_prefix(
        std::min(path.find_first_not_of(separators, best->name.size()), path.size()));
    return &best->value;
}

const Value* takeElement(const Value::List& elements, std::string_view& path) {
    std::string_view rest = path;
    const std::optional<std::size_t> index = parseDecimal<std::size_t>(takeStep(rest));
    if (!index || *index >= elements.size()) {
        return nullptr;
    }
    path = rest;
    return &elements[*index];
}

/// Encodes into `whole` the top-level field that the path starts with, and finds the part in that.
Result<Value*> locate(const Type& type, const void* address, std::string_view path, Value& whole) {
    std::string_view rest = path;
    const std::string_view name = takeStep(rest);
    const Field* field = findField(type, name);
    if (field == nullptr) {
        return failure(GRAFT_ERROR_UNKNOWN_FIELD, type.name, " has no field \"", name, "\"",
                       suggestField(type, name));
    }
    if (field->type->kind == Kind::transient) {
        return failure(GRAFT_ERROR_UNKNOWN_FIELD, type.name, ".", name,
                       " is transient, so only its plugin can reach it");
    }
    Result<Value> content = encode(*field->type, offsetBy(address, field->offset));
    if (!content) {
        return within(content.error(), type.name, ".", name, ": ");
    }
    whole.set(name, std::move(*content));
    const Value* part = followPath(*whole.find(name), rest);
    if (part == nullptr) {
        return failure(GRAFT_ERROR_UNKNOWN_FIELD, type.name, " has nothing at \"", takeStep(rest),
                       "\" in the path ", path);
    }
    return const_cast<Value*>(part);  // It is a part of `whole`.
}

}  // namespace

const Value* followPath(const Value& whole, std::string_view& path) {
    const Value* part = &whole;
    while (part != nullptr && !path.empty()) {
        const auto* elements = part->as<Value::List>();
        const auto* members = part->as<Value::Object>();
        part = elements != nullptr ? takeElement(*elements, path) : nullptr;
        part = members != nullptr ? takeMember(*members, path) : part;
    }
    return part;
}

std::string followRenames(const Type& type, std::string_view path) {
    std::string renamed;
    for (const Type* part = &type; part != nullptr && !path.empty();) {
        const std::string_view whole = path;
        const std::string_view step = takeStep(path);
        const Field* field = findFieldOrFormer(*part, step);
        renamed += concat(field != nullptr ? field->name : step,
                          whole.substr(step.size(), whole.size() - step.size() - path.size()));
        const TypePtr& next = field != nullptr ? field->type : part->element;
        part = next ? &coreOf(*next) : nullptr;
    }
    return renamed += path;
}

const Type* typeAtPath(const Type& type, std::string_view path) {
    const Type* part = &coreOf(type);
    while (part != nullptr && !path.empty()) {
        const Field* const field = findField(*part, takeStep(path));
        part = field != nullptr    ? &coreOf(*field->type)
               : isSequence(*part) ? &coreOf(*part->element)
                                   : nullptr;
    }
    return part != nullptr && part->kind != Kind::boxed ? part : nullptr;
}

FieldPlace findPlace(const Type& type, std::string_view path) {
    FieldPlace place{&type, 0};
    while (!path.empty() && place.type->kind == Kind::structure) {
        const Field* field = findField(*place.type, takeStep(path));
        if (field == nullptr) {
            return {};
        }
        place = {field->type.get(), place.offset + field->offset};
    }
    return path.empty() ? place : FieldPlace();
}

FieldPlace findNumber(const Type& type, std::string_view path) {
    const FieldPlace place = findPlace(type, path);
    return place.type != nullptr && isNumber(*place.type) ? place : FieldPlace();
}

bool FieldPlace::store(void* whole, const Value& value) const {
    return storeNumber(*type, offsetBy(whole, offset), value, false);
}

Result<Value> readPath(const Type& type, const void* address, std::string_view path) {
    if (path.empty()) {
        return encode(type, address);
    }
    if (const FieldPlace number = findNumber(type, path); number.type != nullptr) {
        return encode(*number.type, offsetBy(address, number.offset));
    }
    Value whole;
    const Result<Value*> part = locate(type, address, path, whole);
    return part ? Result<Value>(std::move(**part)) : part.error();
}

Status writePath(const Type& type, void* address, std::string_view path, const Value& value,
                 Decoder& decoder) {
    if (path.empty()) {
        return decoder.decode(type, address, value, type.name);
    }
    Value whole;
    const Result<Value*> part = locate(type, address, path, whole);
    if (!part) {
        return part.error();
    }
    **part = value;
    return decoder.decode(type, address, whole, type.name);
}

}  // namespace graft::host
