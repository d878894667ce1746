// The fields of JSON that a person has written for a type.
#pragma once

#include <graft/host/result.hpp>
#include <graft/host/schema.hpp>

#include <functional>
#include <optional>

namespace graft::tools {

/// The field or alternative with this name, or else with this former name.
std::optional<std::size_t> indexOfPart(const host::Schema& schema, std::string_view name);
/// The schema of an object's member `name`. Null if there is none.
const host::Schema* schemaOfMember(const host::Schema& schema, std::string_view name);
/// For a value that is a list. A tuple may be given as one.
const host::Schema& schemaOfElement(const host::Schema& schema, std::size_t index);
/// A map whose keys are no names is a list of pairs.
bool isListOfPairs(const host::Schema& schema);
/// What an object gives for a field of a struct, under its name or a former one; or null.
const host::Value& jsonOfField(const host::Value& json, const host::Schema& schema,
                               std::size_t index);

/// Calls `visit(kind, Value&)` for each number and each reference in `value`, which is given for
/// the part of a type at `path`.
using FieldVisitor = std::function<void(host::Schema::Kind, host::Value&)>;
void forEachField(const host::Schema& schema, std::string_view path, host::Value& value,
                  const FieldVisitor& visit);

/// Whether the JSON has a form that only the type's own decoder reads.
bool isOwnForm(const host::Value& json, const host::Schema& schema);

/// Writes `value` at `path` into a scene's JSON for a type, and leaves all else unchanged. A scene
/// cannot give a part of a container or of an own form, so such a value is taken whole from
/// `authored()`, the scene's value with this change. False, with nothing written, if that fails.
/// If the JSON `overrides` a prefab's, a part of a list that it does not give is written by index.
bool writeField(host::Value& json, const host::Schema& schema, std::string_view path,
                const host::Value& value, bool overrides,
                const std::function<host::Result<host::Value>()>& authored);

}  // namespace graft::tools
