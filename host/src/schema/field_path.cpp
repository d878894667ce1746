#include "schema/field_path.hpp"

#include "platform/text.hpp"
#include "schema/encode.hpp"

#include <charconv>

namespace graft::host {
namespace {

/// Removes the first name or index from `path`, and returns it.
std::string_view takeStep(std::string_view& path) {
    const std::size_t end = std::min(path.find_first_of(".[]"), path.size());
    const std::string_view step = path.substr(0, end);
    path.remove_prefix(std::min(path.find_first_not_of(".[]", end), path.size()));
    return step;
}

Value* child(Value& parent, std::string_view step) {
    auto* elements = parent.as<Value::List>();
    if (elements == nullptr) {
        return parent.find(step);
    }
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    const bool valid = error == std::errc() && end == step.data() + step.size();
    return valid && index < elements->size() ? &(*elements)[index] : nullptr;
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
    whole.set(name, encode(*field->type, offsetBy(address, field->offset)));
    Value* part = whole.find(name);
    while (!rest.empty()) {
        const std::string_view step = takeStep(rest);
        part = child(*part, step);
        if (part == nullptr) {
            return failure(GRAFT_ERROR_UNKNOWN_FIELD, type.name, " has nothing at \"", step,
                           "\" in the path ", path);
        }
    }
    return part;
}

}  // namespace

Result<Value> readPath(const Type& type, const void* address, std::string_view path) {
    if (path.empty()) {
        return encode(type, address);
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
