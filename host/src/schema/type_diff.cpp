#include "schema/type_diff.hpp"

#include "platform/text.hpp"
#include "schema/guide.hpp"
#include "schema/lineage.hpp"

#include <algorithm>

namespace graft::host {
namespace {

using Fate = Report::FieldChange::Fate;
using Changes = std::vector<Report::FieldChange>;

/// Looks inside one field for structs that changed, and notes whether all else about it is alike.
class FieldDiff {
public:
    FieldDiff(std::string path, Changes& changes) : path_(std::move(path)), changes_(&changes) {}

    bool isAlike() const { return alike_; }
    bool rounds() const { return rounds_; }

    void compare(const Type& wrappedFrom, const Type& wrappedTo);

private:
    void compareStructs(const Type& from, const Type& to);

    std::string path_;
    Changes* changes_;
    bool alike_ = true;
    bool rounds_ = false;
};

/// Whether the two are alike, but for the structs in them.
bool diffContent(const Field& from, const Field& to, const std::string& path, Changes& changes) {
    FieldDiff inside(path, changes);
    inside.compare(*from.type, *to.type);
    const std::string& before = from.type->name;
    if (!inside.isAlike()) {
        changes.push_back({inside.rounds() ? Fate::rounded : Fate::converted, path,
                           before != to.type->name ? concat(before, " to ", to.type->name) : ""});
    }
    return inside.isAlike();
}

void diffStruct(const Type& from, const Type& to, const std::string& prefix, Changes& changes) {
    for (const Field& field : to.fields) {
        const Field* source = sourceOf(field, to, from);
        const std::string path = prefix + field.name;
        if (source == nullptr) {
            if (field.type->kind != Kind::transient) {
                changes.push_back({Fate::added, path});
            }
            continue;
        }
        if (source->name != field.name) {
            changes.push_back({Fate::renamed, path, source->name});
        }
        if (diffContent(*source, field, path, changes) && source->name == field.name &&
            prefix.empty()) {
            changes.push_back({Fate::kept, path});
        }
    }
    for (const Descent& move : movesBetween(from, to)) {
        const Field moved = flattened(move.to);
        const std::string path = prefix + moved.name;
        std::erase_if(changes, [&](const Report::FieldChange& change) {
            return change.fate == Fate::added && change.path == path;
        });
        changes.push_back({Fate::renamed, path, prefix + join(namesOf(move.from), ".")});
        diffContent(*move.from.back(), moved, path, changes);
    }
}

void FieldDiff::compareStructs(const Type& from, const Type& to) {
    if (from.version != to.version) {
        changes_->push_back(
            {Fate::converted, path_, concat("version ", from.version, " to ", to.version)});
    }
    diffStruct(from, to, concat(path_, "."), *changes_);
}

void FieldDiff::compare(const Type& wrappedFrom, const Type& wrappedTo) {
    const Type& from = coreOf(wrappedFrom);
    const Type& to = coreOf(wrappedTo);
    alike_ = alike_ && neutralOf(wrappedFrom).kind == neutralOf(wrappedTo).kind &&
             from.kind == to.kind && from.length == to.length && from.members == to.members;
    if (from.kind != to.kind && !(isSequence(from) && isSequence(to))) {
        return;
    }
    if (isStruct(to)) {
        compareStructs(from, to);
    } else if (to.kind == Kind::variant) {
        alike_ = alike_ && from.fields.size() == to.fields.size();
        for (const Field& alternative : to.fields) {
            const Field* source = sourceOf(alternative, to, from);
            alike_ = alike_ && source != nullptr;
            if (source != nullptr) {
                compare(*source->type, *alternative.type);
            }
        }
    } else if (to.element) {
        compare(*from.element, *to.element);
        if (to.key) {
            compare(*from.key, *to.key);
        }
    } else if (to.kind != Kind::string) {
        alike_ = alike_ && from.size == to.size;
        rounds_ = rounds_ || (to.kind == Kind::real && to.size < from.size);
    }
}

}  // namespace

Changes diffFields(const Type& from, const Type& to) {
    Changes changes;
    diffStruct(from, to, "", changes);
    for (const FieldPath& path : departuresOf(from, to).lost) {
        changes.push_back({Fate::parked, dottedPath(from, path)});
    }
    return changes;
}

std::vector<std::string> retunedFields(const Prototype& from, const Prototype& to) {
    std::vector<std::string> paths;
    makeGuide({from.type(), &from.defaults()}, {to.type(), &to.defaults()}, paths);
    return paths;
}

}  // namespace graft::host
