#include "scene/fields.hpp"

#include "scene/json_parts.hpp"

#include <algorithm>
#include <charconv>

namespace graft::tools {
namespace {

using host::Schema;
using host::Value;

void visitPair(const Schema& map, Value& pair, const FieldVisitor& visit) {
    if (auto* both = pair.as<Value::List>(); both != nullptr && both->size() == 2) {
        forEachField(map.key(), {}, both->front(), visit);
        forEachField(map.element(), {}, both->back(), visit);
    }
}

void visitWhole(const Schema& schema, Value& value, const FieldVisitor& visit) {
    if (auto* members = value.as<Value::Object>()) {
        for (Value::Member& member : *members) {
            if (const Schema* part = schemaOfMember(schema, member.name)) {
                forEachField(*part, {}, member.value, visit);
            }
        }
    } else if (auto* elements = value.as<Value::List>()) {
        for (std::size_t i = 0; i < elements->size() && !schema.parts.empty(); ++i) {
            schema.kind == Schema::Kind::map
                ? visitPair(schema, (*elements)[i], visit)
                : forEachField(schemaOfElement(schema, i), {}, (*elements)[i], visit);
        }
    } else if (schema.kind == Schema::Kind::actor || schema.kind == Schema::Kind::real) {
        visit(schema.kind, value);
    }
}

/// False if the type has nothing at the path.
bool visitAt(const Schema& schema, std::string_view path, Value& value, const FieldVisitor& visit) {
    if (schema.kind == Schema::Kind::optional) {
        return visitAt(schema.element(), path, value, visit);
    }
    if (path.empty()) {
        visitWhole(schema, value, visit);
        return true;
    }
    std::string_view rest = path;
    if (schema.kind == Schema::Kind::list || schema.kind == Schema::Kind::array) {
        takeStep(rest);
        return visitAt(schema.element(), rest, value, visit);
    }
    if (isListOfPairs(schema)) {
        takeStep(rest);
        if (rest.empty()) {
            visitPair(schema, value, visit);
            return true;
        }
        const Schema& side = takeStep(rest) == "0" ? schema.part(0) : schema.element();
        return visitAt(side, rest, value, visit);
    }
    // The name of an alternative or a key may have dots.
    while (!rest.empty()) {
        const std::size_t start = path.size() - rest.size();
        const Schema* part = schemaOfMember(schema, path.substr(0, start + takeStep(rest).size()));
        if (part != nullptr && visitAt(*part, rest, value, visit)) {
            return true;
        }
    }
    return false;
}

struct Authored {
    /// Returns the authored value, or null.
    std::function<const Value*()> get;
    bool overrides;
};

bool isIndexed(const Schema& schema) {
    return (schema.kind == Schema::Kind::list && !schema.isSet) ||
           schema.kind == Schema::Kind::array;
}

bool writePart(Value& json, const Schema& schema, std::string_view path, const Value& value,
               const Authored& authored);

/// A key that the type lacks is written too, since it may wait for a build.
bool writeMember(Value& json, const Schema& schema, std::string_view key, std::string_view path,
                 const Value& value, const Authored& authored) {
    const Schema unknown;
    const std::optional<std::size_t> index = indexOfPart(schema, key);
    const Schema& part = index ? schema.part(*index) : unknown;
    const std::string name(index ? schema.names[*index] : key);
    Value member = memberOrNull(json, name);
    for (const std::string& former : part.formerNames) {
        if (std::ranges::count(schema.names, former) == 0) {
            member = member.isNull() ? memberOrNull(json, former) : member;
            json.erase(former);
        }
    }
    const auto inner = [&] {
        return authored.get() != nullptr ? authored.get()->find(name) : nullptr;
    };
    const bool written = writePart(member, part, path, value, {inner, authored.overrides});
    json.set(name, std::move(member));
    return written;
}

bool writeElement(Value& json, const Schema& schema, std::string_view path, const Value& value,
                  const Authored& authored) {
    const std::string key(takeStep(path));
    const auto* list = authored.get() != nullptr ? authored.get()->as<Value::List>() : nullptr;
    std::size_t index = 0;
    std::from_chars(key.data(), key.data() + key.size(), index);
    if (list == nullptr || index >= list->size()) {
        return false;
    }
    Value element = memberOrNull(json, key);
    const bool written =
        writePart(element, schema.element(), path, value, {[&] { return &(*list)[index]; }, true});
    json.set(key, std::move(element));
    return written;
}

bool writePart(Value& json, const Schema& schema, std::string_view path, const Value& value,
               const Authored& authored) {
    const auto* members = value.as<Value::Object>();
    if (path.empty() && members == nullptr) {
        json = value;
        return true;
    }
    if (!path.empty() && isIndexed(schema) &&
        (json.isNull() ? authored.overrides : json.as<Value::Object>() != nullptr)) {
        return writeElement(json, schema, path, value, authored);
    }
    if (schema.kind != Schema::Kind::structure || isOwnForm(json, schema)) {
        json = authored.get() != nullptr ? *authored.get() : value;
        return authored.get() != nullptr;
    }
    json = json.isNull() ? Value::Object{} : json;
    if (path.empty()) {
        return std::ranges::all_of(*members, [&](const Value::Member& member) {
            return writeMember(json, schema, member.name, {}, member.value, authored);
        });
    }
    // Without a schema, an index would become a key.
    const bool isClear = !schema.names.empty() || path.find('[') == std::string_view::npos;
    const std::string_view key = takeStep(path);
    return isClear && writeMember(json, schema, key, path, value, authored);
}

}  // namespace

std::optional<std::size_t> indexOfPart(const Schema& schema, std::string_view name) {
    std::optional<std::size_t> former;
    for (std::size_t i = 0; i < schema.parts.size() && i < schema.names.size(); ++i) {
        if (schema.names[i] == name) {
            return i;
        }
        former = std::ranges::count(schema.part(i).formerNames, name) != 0 ? i : former;
    }
    return former;
}

const Schema* schemaOfMember(const Schema& schema, std::string_view name) {
    if (schema.kind == Schema::Kind::map || isIndexed(schema)) {
        return &schema.element();
    }
    const std::optional<std::size_t> index = indexOfPart(schema, name);
    return index ? &schema.part(*index) : nullptr;
}

const Schema& schemaOfElement(const Schema& schema, std::size_t index) {
    return schema.isTuple && index < schema.parts.size() ? schema.part(index) : schema.element();
}

bool isListOfPairs(const Schema& schema) {
    return schema.kind == Schema::Kind::map &&
           (schema.isMultimap || (schema.key().kind != Schema::Kind::string &&
                                  schema.key().kind != Schema::Kind::enumeration));
}

const Value& jsonOfField(const Value& json, const Schema& schema, std::size_t index) {
    const Value* found = json.find(schema.names[index]);
    for (const std::string& former : schema.part(index).formerNames) {
        found =
            found == nullptr && indexOfPart(schema, former) == index ? json.find(former) : found;
    }
    return found != nullptr ? *found : memberOrNull(json, schema.names[index]);
}

void forEachField(const Schema& schema, std::string_view path, Value& value,
                  const FieldVisitor& visit) {
    visitAt(schema, path, value, visit);
}

bool isOwnForm(const Value& json, const Schema& schema) {
    const auto* members = json.as<Value::Object>();
    const auto isField = [&](const Value::Member& member) {
        return indexOfPart(schema, member.name).has_value();
    };
    return members != nullptr ? schema.decodesItself && !std::ranges::all_of(*members, isField)
                              : !json.isNull();
}

bool writeField(Value& json, const Schema& schema, std::string_view path, const Value& value,
                bool overrides, const std::function<host::Result<Value>()>& authored) {
    std::optional<host::Result<Value>> whole;
    Value next = json;
    const auto once = [&]() -> const Value* {
        const host::Result<Value>& known = whole ? *whole : whole.emplace(authored());
        return known ? &*known : nullptr;
    };
    const bool written = writePart(next, schema, path, value, {once, overrides});
    if (written) {
        json = std::move(next);
    }
    return written;
}

}  // namespace graft::tools
