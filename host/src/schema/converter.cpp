#include "schema/converter.hpp"

#include "platform/text.hpp"
#include "schema/encode.hpp"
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
    return found != members.end() && field.type->kind != Kind::transient ? &*found : nullptr;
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
            encode(*misfit.field->type, offsetBy(target, misfit.field->offset));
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
    const auto* members = value.as<Value::Object>();
    if (members == nullptr || (guide != nullptr && guide->wasNoStruct)) {
        return expected(type.name, value);
    }
    const std::uint32_t version = guide != nullptr ? guide->storedVersion : 0;
    const bool goesOn = version != 0 || loss_ == Loss::reset;
    Misfits misfits;
    Status status;
    for (std::size_t slot = 0; status && slot < type.fields.size(); ++slot) {
        const Field& field = type.fields[slot];
        const Guide* const own = guide != nullptr ? guide->part(slot) : nullptr;
        if (const Value::Member* stored = storedFor(field, own, *members)) {
            status = fill(slot, field, target, stored->value, own, goesOn);
            status = goesOn ? keepMisfit(status, field, target, stored->name, misfits) : status;
        }
    }
    if (status && version != 0) {
        status = upgradeHere(type, target, value, version, misfits);
    }
    if (!status || (!misfits.empty() && loss_ != Loss::reset)) {
        return status ? misfits.front().error : status;
    }
    for (const Misfit& misfit : misfits) {
        tally_->add(Tally::Fate::reset, concat(fieldPathHere(), ".", misfit.field->name));
    }
    return {};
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
