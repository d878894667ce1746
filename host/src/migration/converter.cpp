#include "migration/converter.hpp"

#include "base/text.hpp"
#include "types/durations.hpp"
#include "types/encode.hpp"
#include "types/neutral_parts.hpp"
#include "types/sinks.hpp"
#include "types/stored_view.hpp"
#include "value/mention.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// The member that the field's data is in, or null.
const Value::Member* storedFor(const Field& field, const MigrationHints* hints,
                               const Value::Object& members) {
    const std::string& name =
        hints != nullptr && !hints->storedName.empty() ? hints->storedName : field.name;
    const bool isStored =
        field.type->kind != Kind::transient && (hints == nullptr || !hints->isNew);
    return isStored ? findNamed(members, name) : nullptr;
}

}  // namespace

std::vector<Report::FieldChange> ChangeCounts::changes() const {
    std::vector<Report::FieldChange> changes;
    for (const auto& [key, count] : counts_) {
        const auto& [path, fate, detail] = key;
        changes.push_back({fate, path, detail, count});
    }
    return changes;
}

Status Converter::convert(const Field& field, void* owner, const Value& value,
                          const MigrationHints* hints, bool undo) {
    root_ = hints;
    return fill(0, field, owner, value, hints, undo);
}

Status Converter::fill(std::size_t slot, const Field& field, void* owner, const Value& value,
                       const MigrationHints* hints, bool undo) {
    if (hints != nullptr && hints->oldDefault == value) {
        return {};
    }
    void* const target = offsetBy(owner, field.offset);
    const PathStep step{.name = field.name, .slot = slot, .isField = true};
    if (!undo) {
        return part(step, *field.type, MemorySink{target}, value);
    }
    const Result<Value> before = encode(*field.type, target);
    if (!before) {
        return before.error();
    }
    const Status status = part(step, *field.type, MemorySink{target}, value);
    const Status undone =
        status ? status : Decoder().decode(*field.type, target, *before, field.name);
    return undone ? status : Error{GRAFT_ERROR_EXCEPTION, undone.error().message};
}

Status Converter::noteFailure(const Status& status, const Field& field, void* owner,
                              std::string_view storedName, FailedFields& failures) {
    if (status || status.error().code != GRAFT_ERROR_BAD_VALUE) {
        return status;
    }
    Result<Value> fallback = encode(*field.type, offsetBy(owner, field.offset));
    if (!fallback) {
        return fallback.error();
    }
    failures.push_back({&field, storedName, status.error(), std::move(*fallback)});
    return {};
}

Status Converter::upgrade(const Type& type, void* target, const Value& stored,
                          std::uint32_t version, FailedFields& failures) const {
    if (version > type.version) {
        return loss_ == Loss::reset
                   ? Status()
                   : failure(GRAFT_ERROR_DATA_LOSS, "version ", version, " of ", type.name,
                             " stored it, but this build has version ", type.version,
                             ". Raise its typeVersion, or force the reload to keep fields by name");
    }
    const Result<std::vector<std::string>> asked =
        runMigrationFunction(type, target, stored, version);
    if (!asked) {
        return asked.error();
    }
    std::erase_if(failures, [&](const FailedField& failed) {
        const Result<Value> now =
            failed.field != nullptr
                ? encode(*failed.field->type, offsetBy(target, failed.field->offset))
                : failed.fallback;
        return std::ranges::count(*asked, failed.storedName) > 0 ||
               (now && *now != failed.fallback);
    });
    return {};
}

Status Converter::structure(const Type& type, void* target, const Value& value) {
    const MigrationHints* const hints = hintsHere();
    if (value.as<Value::Object>() == nullptr || (hints != nullptr && hints->wasNoStruct)) {
        return expected(type.name, value);
    }
    FailedFields failures;
    Status status = fillFields(type, target, value, hints, failures);
    if (status && hints != nullptr && hints->storedVersion != 0) {
        if (status = upgrade(type, target, value, hints->storedVersion, failures); !status) {
            // In a value that may stay parked, a lower version only means that it does not fit.
            const auto [code, message] = status.error();
            const bool staysParked = loss_ == Loss::park && code == GRAFT_ERROR_DATA_LOSS;
            return here({staysParked ? GRAFT_ERROR_BAD_VALUE : code, message});
        }
    }
    if (!status || (!failures.empty() && loss_ != Loss::reset)) {
        return status ? failures.front().error : status;
    }
    for (const FailedField& failed : failures) {
        const bool isGone = failed.field == nullptr;
        counts_->add(isGone ? ChangeCounts::Fate::dropped : ChangeCounts::Fate::reset,
                     concat(fieldPathHere(), ".", isGone ? failed.storedName : failed.field->name));
    }
    return {};
}

Status Converter::fillFields(const Type& type, void* target, const Value& stored,
                             const MigrationHints* hints, FailedFields& failures) {
    const bool continues = (hints != nullptr && hints->storedVersion != 0) || loss_ == Loss::reset;
    const auto partAt = [&](std::size_t slot) {
        return hints != nullptr ? hints->part(slot) : nullptr;
    };
    Status status;
    const auto take = [&](std::size_t slot, const Field& field, std::string_view storedName,
                          const Value& value) {
        status = fill(slot, field, target, value, partAt(slot), continues);
        status = continues ? noteFailure(status, field, target, storedName, failures) : status;
    };
    for (std::size_t slot = 0; status && slot < type.fields.size(); ++slot) {
        const Field& field = type.fields[slot];
        if (const auto* member = storedFor(field, partAt(slot), *stored.as<Value::Object>())) {
            take(slot, field, member->name, member->value);
        }
    }
    if (hints == nullptr) {
        return status;
    }
    for (const MigrationHints::Move& move : hints->moves) {
        if (const Value* value = status ? valueAt(move.from, &stored) : nullptr) {
            take(move.slot, move.to, move.from.front()->name, *value);
        }
    }
    for (const std::string& name : hints->lostFromKey) {
        failures.push_back({nullptr, name,
                            here(failure(GRAFT_ERROR_BAD_VALUE, "the field ", name, " of ",
                                         type.name, " is gone, and a map's key cannot park it")),
                            Value()});
    }
    return status;
}

// A value that was parked has an empty object in place of each object that was parked apart.
bool Converter::leavesOut(const Value& value, std::optional<std::size_t> slot) const {
    const auto* members = value.as<Value::Object>();
    const MigrationHints* hints = hintsHere();
    hints = hints != nullptr && slot ? hints->part(*slot) : hints;
    return members != nullptr &&
           (members->empty() ||
            (hints != nullptr &&
             std::ranges::count(hints->lostClasses, members->front().name) > 0));
}

Status Converter::scalar(const Type& type, void* target, const Value& value) const {
    const MigrationHints* const hints = hintsHere();
    if (hints != nullptr && hints->storedPeriod) {
        const std::optional<Value> count = inUnitOf(type, value, hints->storedPeriod);
        return count ? Decoder::scalar(type, target, *count)
                     : here(failure(GRAFT_ERROR_BAD_VALUE, mention(value), " ",
                                    unitName(hints->storedPeriod), " does not fit in ", type.name));
    }
    return Decoder::scalar(type, target,
                           hints != nullptr && hints->storedEnum != nullptr
                               ? withMembersRenamed(*hints->storedEnum, type, value)
                               : value);
}

bool Converter::mayDropSurplus(const Value::List& elements, std::size_t kept) const {
    const MigrationHints* const hints = hintsHere();
    const auto* defaults =
        hints != nullptr && hints->oldElements ? hints->oldElements->as<Value::List>() : nullptr;
    const auto first = static_cast<std::ptrdiff_t>(kept);
    return defaults != nullptr && defaults->size() == elements.size() &&
           std::equal(elements.begin() + first, elements.end(), defaults->begin() + first);
}

const Field* Converter::alternativeOf(const Type& choice, std::string_view name) const {
    const MigrationHints* const hints = hintsHere();
    for (std::size_t slot = 0; hints != nullptr && slot < hints->parts.size(); ++slot) {
        if (hints->parts[slot].storedName == name) {
            return &choice.fields[slot];
        }
    }
    return Decoder::alternativeOf(choice, name);
}

const MigrationHints* Converter::hintsHere() const {
    const MigrationHints* hints = root_;
    for (const PathStep& step : path().subspan(1)) {
        hints = hints != nullptr ? hints->part(step.slot) : nullptr;
    }
    return hints;
}

std::string Converter::fieldPathHere() const {
    std::string names;
    for (const PathStep& step : path()) {
        names += step.isField ? concat(names.empty() ? "" : ".", step.name) : "";
    }
    return names;
}

}  // namespace graft::host
