#include "schema/type_diff.hpp"

#include "platform/text.hpp"
#include "schema/migration.hpp"

#include <algorithm>

namespace graft::host {
namespace {

using Fate = Report::FieldChange::Fate;
using Changes = std::vector<Report::FieldChange>;

void diffStruct(const Type& from, const Type& to, const std::string& prefix, Changes& changes);

/// Looks inside a field for structs that changed. Returns whether all else about it is alike.
bool diffInside(const Type& from, const Type& to, const std::string& path, Changes& changes) {
    if (sameLayout(from, to)) {
        return true;
    }
    if (from.kind != to.kind) {
        return false;
    }
    if (to.kind == Kind::structure) {
        Changes inner;
        diffStruct(from, to, concat(path, "."), inner);
        std::copy_if(inner.begin(), inner.end(), std::back_inserter(changes),
                     [](const auto& change) { return change.fate != Fate::kept; });
        return true;
    }
    bool alike = from.length == to.length && from.members == to.members &&
                 from.fields.size() == to.fields.size() && (to.element || !to.fields.empty());
    for (const Field& alternative : to.fields) {
        const Field* before = findField(from, alternative.name);
        alike = before != nullptr && diffInside(*before->type, *alternative.type, path, changes) &&
                alike;
    }
    for (const auto part : {&Type::key, &Type::element}) {
        alike = (!(to.*part) || diffInside(*(from.*part), *(to.*part), path, changes)) && alike;
    }
    return alike;
}

void diffStruct(const Type& from, const Type& to, const std::string& prefix, Changes& changes) {
    std::vector<const Field*> used;
    for (const Field& field : to.fields) {
        const Field* source = sourceOf(field, from);
        const std::string path = prefix + field.name;
        if (source == nullptr) {
            if (field.type->kind != Kind::transient) {
                changes.push_back({Fate::added, path, {}});
            }
            continue;
        }
        used.push_back(source);
        if (source->name != field.name) {
            changes.push_back({Fate::renamed, path, source->name});
        }
        if (!diffInside(*source->type, *field.type, path, changes)) {
            changes.push_back(
                {Fate::converted, path, concat(source->type->name, " to ", field.type->name)});
        } else if (source->name == field.name) {
            changes.push_back({Fate::kept, path, {}});
        }
    }
    for (const Field& field : from.fields) {
        if (field.type->kind != Kind::transient &&
            std::count(used.begin(), used.end(), &field) == 0) {
            changes.push_back(
                {prefix.empty() ? Fate::parked : Fate::dropped, prefix + field.name, {}});
        }
    }
}

}  // namespace

Changes diffFields(const Prototype& from, const Prototype& to) {
    Changes changes;
    diffStruct(from.type(), to.type(), "", changes);
    for (const Field& field : to.type().fields) {
        const Field* source = sourceOf(field, from.type());
        if (source != nullptr && isRetuned(from, *source, to, field)) {
            std::erase_if(changes, [&](const auto& change) {
                return change.fate == Fate::kept && change.path == field.name;
            });
            changes.push_back({Fate::retuned, field.name, {}});
        }
    }
    return changes;
}

}  // namespace graft::host
