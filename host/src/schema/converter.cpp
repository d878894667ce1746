#include "schema/converter.hpp"

#include "platform/text.hpp"
#include "schema/encode.hpp"
#include "schema/neutral_parts.hpp"
#include "schema/stored_view.hpp"

#include <algorithm>

namespace graft::host {
namespace {

/// The member that the field's data is in, or null.
const Value::Member* storedFor(const Field& field, const Guide* guide,
                               const Value::Object& members) {
    const std::string& name =
        guide != nullptr && !guide->storedName.empty() ? guide->storedName : field.name;
    const auto found = std::ranges::find(members, name, &Value::Member::name);
    const bool isStored =
        field.type->kind != Kind::transient && (guide == nullptr || !guide->isNew);
    return found != members.end() && isStored ? &*found : nullptr;
}

}  // namespace

std::vector<Report::FieldChange> Tally::changes() const {
    std::vector<Report::FieldChange> changes;
    for (const auto& [key, count] : counts_) {
        const auto& [path, fate, detail] = key;
        changes.push_back({fate, path, detail, count});
    }
    return changes;
}

Status Converter::convert(const Field& field, void* owner, const Value& value, const Guide* guide,
                          bool undo) {
    root_ = guide;
    return fill(0, field, owner, value, guide, undo);
}

Status Converter::fill(std::size_t slot, const Field& field, void* owner, const Value& value,
                       const Guide* guide, bool undo) {
    if (guide != nullptr && guide->oldDefault == value) {
        return {};
    }
    void* const target = offsetBy(owner, field.offset);
    const Result<Value> before = undo ? encode(*field.type, target) : Value();
    if (!before) {
        return before.error();
    }
    Status status =
        part({.name = field.name, .slot = slot, .isField = true}, *field.type, target, value);
    if (!status && undo) {
        const Status undone = Decoder().decode(*field.type, target, *before, field.name);
        return undone ? status : Error{GRAFT_ERROR_EXCEPTION, undone.error().message};
    }
    return status;
}

Status Converter::keepMisfit(const Status& failed, const Field& field, void* owner,
                             std::string_view storedName, Misfits& misfits) {
    if (failed || failed.error().code != GRAFT_ERROR_BAD_VALUE) {
        return failed;
    }
    Result<Value> fallback = encode(*field.type, offsetBy(owner, field.offset));
    if (!fallback) {
        return fallback.error();
    }
    misfits.push_back({&field, storedName, failed.error(), std::move(*fallback)});
    return {};
}

Status Converter::upgrade(const Type& type, void* target, const Value& stored,
                          std::uint32_t version, Misfits& misfits) const {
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
    std::erase_if(misfits, [&](const Misfit& misfit) {
        const Result<Value> now =
            misfit.field != nullptr
                ? encode(*misfit.field->type, offsetBy(target, misfit.field->offset))
                : misfit.fallback;
        return std::count(asked->begin(), asked->end(), misfit.storedName) > 0 ||
               (now && *now != misfit.fallback);
    });
    return {};
}

Status Converter::upgradeHere(const Type& type, void* target, const Value& stored,
                              std::uint32_t version, Misfits& misfits) const {
    const Status status = upgrade(type, target, stored, version, misfits);
    if (status) {
        return {};
    }
    // Within a value that may stay parked, a version that fell is one more misfit.
    const bool isMisfit = loss_ == Loss::park && status.error().code == GRAFT_ERROR_DATA_LOSS;
    return here({isMisfit ? GRAFT_ERROR_BAD_VALUE : status.error().code, status.error().message});
}

Status Converter::structure(const Type& type, void* target, const Value& value) {
    const Guide* const guide = guideHere();
    if (value.as<Value::Object>() == nullptr || (guide != nullptr && guide->wasNoStruct)) {
        return expected(type.name, value);
    }
    Misfits misfits;
    Status status = fillFields(type, target, value, guide, misfits);
    if (status && guide != nullptr && guide->storedVersion != 0) {
        status = upgradeHere(type, target, value, guide->storedVersion, misfits);
    }
    if (!status || (!misfits.empty() && loss_ != Loss::reset)) {
        return status ? misfits.front().error : status;
    }
    for (const Misfit& misfit : misfits) {
        const bool isGone = misfit.field == nullptr;
        tally_->add(isGone ? Tally::Fate::dropped : Tally::Fate::reset,
                    concat(fieldPathHere(), ".", isGone ? misfit.storedName : misfit.field->name));
    }
    return {};
}

Status Converter::fillFields(const Type& type, void* target, const Value& stored,
                             const Guide* guide, Misfits& misfits) {
    const bool goesOn = (guide != nullptr && guide->storedVersion != 0) || loss_ == Loss::reset;
    const auto partAt = [&](std::size_t slot) {
        return guide != nullptr ? guide->part(slot) : nullptr;
    };
    Status status;
    const auto take = [&](std::size_t slot, const Field& field, std::string_view storedName,
                          const Value& value) {
        status = fill(slot, field, target, value, partAt(slot), goesOn);
        status = goesOn ? keepMisfit(status, field, target, storedName, misfits) : status;
    };
    for (std::size_t slot = 0; status && slot < type.fields.size(); ++slot) {
        const Field& field = type.fields[slot];
        if (const auto* member = storedFor(field, partAt(slot), *stored.as<Value::Object>())) {
            take(slot, field, member->name, member->value);
        }
    }
    if (guide == nullptr) {
        return status;
    }
    for (const Guide::Move& move : guide->moves) {
        if (const Value* value = status ? valueAt(move.from, &stored) : nullptr) {
            take(move.slot, move.to, move.from.front()->name, *value);
        }
    }
    for (const std::string& name : guide->lostFromKey) {
        misfits.push_back({nullptr, name,
                           here(failure(GRAFT_ERROR_BAD_VALUE, "the field ", name, " of ",
                                        type.name, " is gone, and a map's key cannot park it")),
                           Value()});
    }
    return status;
}

Status Converter::enumeration(const Type& type, void* target, const Value& value) const {
    const Guide* const guide = guideHere();
    return Decoder::enumeration(type, target,
                                guide != nullptr && guide->storedEnum != nullptr
                                    ? withMembersRenamed(*guide->storedEnum, type, value)
                                    : value);
}

bool Converter::mayDropSurplus(const Value::List& elements, std::size_t kept) const {
    const Guide* const guide = guideHere();
    const auto* defaults =
        guide != nullptr && guide->oldElements ? guide->oldElements->as<Value::List>() : nullptr;
    const auto first = static_cast<std::ptrdiff_t>(kept);
    return defaults != nullptr && defaults->size() == elements.size() &&
           std::equal(elements.begin() + first, elements.end(), defaults->begin() + first);
}

const Field* Converter::alternativeOf(const Type& variant, std::string_view name) const {
    const Guide* const guide = guideHere();
    for (std::size_t slot = 0; guide != nullptr && slot < guide->parts.size(); ++slot) {
        if (guide->parts[slot].storedName == name) {
            return &variant.fields[slot];
        }
    }
    return Decoder::alternativeOf(variant, name);
}

const Guide* Converter::guideHere() const {
    const Guide* guide = root_;
    for (const PathStep& step : path().subspan(1)) {
        guide = guide != nullptr ? guide->part(step.slot) : nullptr;
    }
    return guide;
}

std::string Converter::fieldPathHere() const {
    std::string names;
    for (const PathStep& step : path()) {
        names += step.isField ? concat(names.empty() ? "" : ".", step.name) : "";
    }
    return names;
}

}  // namespace graft::host
