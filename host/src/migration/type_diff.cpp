#include "migration/type_diff.hpp"

#include "base/text.hpp"
#include "migration/migration_hints.hpp"
#include "types/comparison.hpp"
#include "types/field_mapping.hpp"

namespace graft::host {
namespace {

using Fate = Report::FieldChange::Fate;
using Changes = std::vector<Report::FieldChange>;

struct FieldDiff {
    Changes all;
    Visits visits;
};

/// How the content of one field has changed, apart from the structs in it.
struct ContentDiff {
    bool isAlike = true;
    bool rounds = false;
};

void diffStruct(const Type& from, const Type& to, const std::string& prefix, FieldDiff& changes);

/// `changes` gains the changes of the structs that it meets.
void diffParts(const Type& wrappedFrom, const Type& wrappedTo, const std::string& path,
               FieldDiff& changes, ContentDiff& diff) {
    const Type& from = coreOf(wrappedFrom);
    const Type& to = coreOf(wrappedTo);
    diff.isAlike = diff.isAlike && neutralOf(wrappedFrom).kind == neutralOf(wrappedTo).kind &&
                   from.kind == to.kind && from.length == to.length && from.members == to.members &&
                   from.period == to.period && isSet(from) == isSet(to) &&
                   isMultimap(from) == isMultimap(to);
    if ((from.kind != to.kind && !(isSequence(from) && isSequence(to))) ||
        !changes.visits.enter(from, to)) {
        return;
    }
    if (isStruct(to)) {
        if (from.version != to.version) {
            changes.all.push_back(
                {Fate::converted, path, concat("version ", from.version, " to ", to.version)});
        }
        diffStruct(from, to, concat(path, "."), changes);
    } else if (hasNamedParts(to)) {
        diff.isAlike = diff.isAlike && (to.isFamily || from.fields.size() == to.fields.size());
        for (const Field& alternative : to.fields) {
            const Field* source = sourceOf(alternative, to, from);
            source != nullptr ? diffParts(*source->type, *alternative.type, path, changes, diff)
                              : void(diff.isAlike = diff.isAlike && to.isFamily);
        }
    } else if (to.element) {
        for (std::size_t slot = partCount(to); slot-- > 0;) {
            diffParts(*partAt(from, slot), *partAt(to, slot), path, changes, diff);
        }
    } else if (to.kind != Kind::string) {
        diff.isAlike = diff.isAlike && from.size == to.size;
        diff.rounds = diff.rounds || (to.kind == Kind::real && to.size < from.size);
    }
}

/// Whether the two are alike, but for the structs in them.
bool diffContent(const Field& from, const Field& to, const std::string& path, FieldDiff& changes) {
    ContentDiff diff;
    diffParts(*from.type, *to.type, path, changes, diff);
    const std::string& before = from.type->name;
    if (!diff.isAlike) {
        changes.all.push_back(
            {diff.rounds ? Fate::rounded : Fate::converted, path,
             before != to.type->name ? concat(before, " to ", to.type->name) : ""});
    }
    return diff.isAlike;
}

void diffStruct(const Type& from, const Type& to, const std::string& prefix, FieldDiff& changes) {
    for (const Field& field : to.fields) {
        const Field* source = sourceOf(field, to, from);
        const std::string path = prefix + field.name;
        if (source == nullptr) {
            if (field.type->kind != Kind::transient) {
                changes.all.push_back({Fate::added, path});
            }
            continue;
        }
        if (source->name != field.name) {
            changes.all.push_back({Fate::renamed, path, source->name});
        }
        if (diffContent(*source, field, path, changes) && source->name == field.name &&
            prefix.empty()) {
            changes.all.push_back({Fate::kept, path});
        }
    }
    for (const FieldMapping& move : movesBetween(from, to)) {
        const Field moved = flattened(move.to);
        const std::string path = prefix + moved.name;
        std::erase_if(changes.all, [&](const Report::FieldChange& change) {
            return change.fate == Fate::added && change.path == path;
        });
        changes.all.push_back({Fate::renamed, path, prefix + join(namesOf(move.from), ".")});
        diffContent(*move.from.back(), moved, path, changes);
    }
}

}  // namespace

Changes diffFields(const Type& from, const Type& to) {
    FieldDiff changes;
    diffStruct(from, to, "", changes);
    for (const FieldPath& path : displacedFields(from, to).lost) {
        changes.all.push_back({Fate::parked, dottedPath(from, path)});
    }
    return std::move(changes.all);
}

std::vector<std::string> retunedFields(const Prototype& from, const Prototype& to) {
    std::vector<std::string> paths;
    makeHints({from.type(), &from.defaults()}, {to.type(), &to.defaults()}, paths);
    return paths;
}

}  // namespace graft::host
