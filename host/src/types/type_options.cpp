#include "types/type_options.hpp"

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "types/field_mapping.hpp"
#include "value/name.hpp"

namespace graft::host {
namespace {

template <class... Parts>
Error badOption(const Type& type, const Parts&... parts) {
    return badDescription(isEnum(type) ? "an enum" : type.name, parts...);
}

Result<FieldPath> parsePath(const Type& type, std::string_view text) {
    if (text.find_first_of("[]") != std::string_view::npos) {
        return badOption(type, ": \"", text, "\" has an index. An option holds for all elements; ",
                         "give it to their struct, with plugin.type<T>()");
    }
    FieldPath path;
    for (std::size_t begin = 0; begin <= text.size(); begin += path.back().size() + 1) {
        path.emplace_back(text.substr(begin, text.find('.', begin) - begin));
        if (const Status status = checkName("a field", path.back()); !status) {
            return status.error();
        }
    }
    return path;
}

Error crossesContainer(const Type& type, std::string_view text, const Field& field) {
    return badOption(type, ": \"", text, "\" leads through ", field.name, ", which is ",
                     field.type->name, " and not a struct. For the fields of a struct in a ",
                     "container, use plugin.type<T>()");
}

/// A field of the struct, or of the structs that lie directly in it.
Result<FieldPath> presentPath(const Type& type, std::string_view text) {
    Result<FieldPath> path = parsePath(type, text);
    const Field* field = nullptr;
    for (const std::string& name : path ? *path : FieldPath()) {
        if (field != nullptr && !isStruct(*field->type)) {
            return crossesContainer(type, text, *field);
        }
        const Type& owner = field != nullptr ? *field->type : type;
        field = findField(owner, name);
        if (field == nullptr) {
            return badOption(owner, " has no field \"", name, "\"", suggestField(owner, name));
        }
    }
    return path;
}

Status renameMember(Type& type, std::string_view name, std::string_view former) {
    EnumMember* const member = findNamed(type.members, name);
    if (member == nullptr) {
        return badOption(type, " has no member \"", name,
                         "\"; renamedFrom takes the present name first, and then the former one");
    }
    if (const EnumMember* other = findMemberOrFormer(type, former)) {
        return badOption(type, ": \"", former, "\" cannot be a former name of ", name,
                         ", since it names the member ", other->name, " already");
    }
    member->formerNames.emplace_back(former);
    return checkName("an enum member", former);
}

Status renameField(Type& type, std::string_view field, std::string_view former) {
    if (const Field* other = findFieldOrFormer(type, former)) {
        return badOption(type, ": \"", former, "\" cannot be a former name of ", field,
                         ", since it names the field ", other->name, " already");
    }
    findNamed(type.fields, field)->formerNames.emplace_back(former);
    return {};
}

Status addMove(Type& type, FieldMove move) {
    const std::string former = join(move.former, ".");
    if (declaresMove(type, move)) {
        return badOption(type, ": two fields cannot both have moved from ", former);
    }
    if (chainOf(type, move.field).empty()) {
        return badOption(type, ": ", join(move.field, "."),
                         " is transient, so nothing moves to it");
    }
    type.moves.push_back(std::move(move));
    return {};
}

/// Whether `former` can have been the place of `field` in the same struct.
Status checkFormerPath(const Type& type, const FieldPath& field, const FieldPath& former) {
    const std::string text = join(former, ".");
    if (startsWith(field, former) || startsWith(former, field)) {
        return field != former && std::min(field.size(), former.size()) == 1 &&
                       (former.size() == 1 || chainOf(type, former).empty())
                   ? Status()
                   : badOption(type, ": ", join(field, "."), " cannot have moved from ", text,
                               "; say so in the innermost struct that has both");
    }
    for (std::size_t length = 1; length < former.size(); ++length) {
        const FieldChain chain = chainOf(type, std::span(former).first(length));
        if (!chain.empty() && coreOf(*chain.back()->type).element) {
            return crossesContainer(type, text, *chain.back());
        }
    }
    return chainOf(type, former).empty()
               ? Status()
               : badOption(type, ": \"", text, "\" cannot be a former name of ", join(field, "."),
                           ", since it names a field already");
}

void overwrite(FieldNotes& notes, const FieldNotes& more) {
    notes.description = more.description.empty() ? notes.description : more.description;
    notes.unit = more.unit.empty() ? notes.unit : more.unit;
    notes.range = more.range ? more.range : notes.range;
}

bool holdsNumber(const Type& type) {
    return isNumber(type) || (!isEnum(type) && anyPart(type, holdsNumber));
}

/// A field that the struct itself declares.
Result<Field*> ownField(Type& type, std::string_view field, std::string_view cure) {
    const Result<FieldPath> path = presentPath(type, field);
    if (!path) {
        return path.error();
    }
    if (path->size() > 1) {
        return badOption(type, ": \"", field, "\" is a field of a nested struct. ", cure,
                         " there, with plugin.type<T>()");
    }
    return findNamed(type.fields, field);
}

/// Adds the options of `other`, a type of the same layout. It skips nested structs.
class OptionMerger {
public:
    const Status& status() const { return status_; }

    TypePtr merged(const TypePtr& type, const Type& other, bool isOutermost) {
        if ((isNamedStruct(*type) || type->target || other.target) && !isOutermost) {
            return type;
        }
        const auto copy = std::make_shared<Type>(*type);
        const std::size_t before = additions_;
        for (std::size_t i = 0; i < partCount(other); ++i) {
            partAt(*copy, i) = merged(partAt(*type, i), *partAt(other, i), false);
            if (!hasNamedParts(other)) {
                continue;
            }
            const Field& field = other.fields[i];
            addNames(*copy, field.name, type->fields[i].formerNames, field.formerNames);
            if (field.tunable && !std::exchange(copy->fields[i].tunable, true)) {
                ++additions_;
            }
            mergeNotes(copy->fields[i].notes, field.notes);
        }
        for (std::size_t i = 0; i < other.members.size(); ++i) {
            addNames(*copy, other.members[i].name, type->members[i].formerNames,
                     other.members[i].formerNames);
        }
        addNames(*copy, {}, type->formerNames, other.formerNames);
        for (const FieldMove& move : other.moves) {
            if (std::ranges::count(type->moves, move) == 0) {
                note(addMove(*copy, move));
            }
        }
        return additions_ != before ? copy : type;
    }

private:
    void addNames(Type& type, std::string_view part, const std::vector<std::string>& known,
                  const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            if (std::ranges::count(known, name) == 0) {
                note(addFormerName(type, part, name));
            }
        }
    }

    /// What the type says already stands.
    void mergeNotes(FieldNotes& said, const FieldNotes& more) {
        FieldNotes all = more;
        overwrite(all, said);
        additions_ += std::exchange(said, all) != all ? 1U : 0U;
    }

    void note(const Status& added) {
        status_ = status_ ? added : status_;
        ++additions_;
    }

    Status status_;
    std::size_t additions_ = 0;
};

}  // namespace

Status addFormerName(Type& type, std::string_view field, std::string_view former) {
    if (isEnum(type)) {
        return renameMember(type, field, former);
    }
    if (field.empty()) {
        type.formerNames.emplace_back(former);
        return checkName("a type", former);
    }
    const Result<FieldPath> present = presentPath(type, field);
    if (!present) {
        return failure(present.error().code, present.error().message,
                       "; renamedFrom takes the present name first");
    }
    const Result<FieldPath> earlier = parsePath(type, former);
    if (!earlier) {
        return earlier.error();
    }
    if (present->size() == 1 && earlier->size() == 1) {
        return renameField(type, field, former);
    }
    const Status status = checkFormerPath(type, *present, *earlier);
    return status ? addMove(type, {*present, {}, *earlier}) : status;
}

Status addFormerPlace(Type& type, std::string_view field, std::string_view component,
                      std::string_view former) {
    if (component == type.name) {
        return addFormerName(type, field, former);
    }
    const Result<FieldPath> present = presentPath(type, field);
    const Result<FieldPath> earlier = parsePath(type, former);
    if (!present || !earlier) {
        return !present ? present.error() : earlier.error();
    }
    const Status status = checkName("a type", component);
    return status ? addMove(type, {*present, std::string(component), *earlier}) : status;
}

Status markTunable(Type& type, std::string_view field) {
    const Result<Field*> found = ownField(type, field, "Make it tunable");
    if (!found) {
        return found.error();
    }
    (*found)->tunable = true;
    return {};
}

Status addNotes(Type& type, std::string_view field, const FieldNotes& notes) {
    const Result<Field*> found = ownField(type, field, "Describe it");
    if (!found) {
        return found.error();
    }
    if (!isUtf8(notes.description) || !isUtf8(notes.unit)) {
        return badOption(type, ": the description and the unit of ", field, " must be UTF-8");
    }
    if (notes.range && !(notes.range->minimum <= notes.range->maximum)) {
        return badOption(type, ": the range of ", field, " must give its minimum first");
    }
    if (notes.range && !holdsNumber(*(*found)->type)) {
        return badOption(type, ": ", field, " holds no number, and so can have no range");
    }
    overwrite((*found)->notes, notes);
    return {};
}

bool hasOptions(const Type& type) {
    const auto isInPart = [](const Type& part) { return !isNamedStruct(part) && hasOptions(part); };
    const auto isInField = [](const Field& field) {
        return field.tunable || !field.formerNames.empty() || field.notes != FieldNotes();
    };
    const auto isInMember = [](const EnumMember& member) { return !member.formerNames.empty(); };
    return !type.formerNames.empty() || !type.moves.empty() || anyPart(type, isInPart) ||
           std::ranges::any_of(type.fields, isInField) ||
           std::ranges::any_of(type.members, isInMember);
}

Result<TypePtr> withOptionsOf(const TypePtr& type, const Type& other) {
    OptionMerger merger;
    TypePtr merged = merger.merged(type, other, true);
    return merger.status() ? Result<TypePtr>(std::move(merged)) : merger.status().error();
}

}  // namespace graft::host
