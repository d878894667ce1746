#include "migration/migration.hpp"

#include "base/text.hpp"
#include "types/closure.hpp"
#include "types/comparison.hpp"
#include "types/encode.hpp"
#include "types/neutral_parts.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <cstring>

namespace graft::host {
namespace {

/// Whether a value that keeps its shape also keeps its content.
bool keepsContent(const MigrationHints* hints) {
    return hints == nullptr ||
           (!hints->oldDefault && hints->storedEnum == nullptr && !hints->storedPeriod &&
            hints->moves.empty() && hints->parts.empty());
}

std::vector<FieldPath> pathsGone(const DisplacedFields& displaced) {
    std::vector<FieldPath> gone = displaced.lost;
    std::ranges::transform(displaced.moved, std::back_inserter(gone), &DisplacedFields::Move::from);
    return gone;
}

bool declaresMoves(const Type& type) {
    return !type.moves.empty() || anyPart(type, declaresMoves);
}

}  // namespace

Migration::Migration(const Prototype& from, const Prototype& to, Loss loss, ChangeCounts& counts)
    : from_(&from), to_(&to), loss_(loss), counts_(&counts) {
    if (to.type().kind == Kind::boxed) {
        return;
    }
    hints_ = makeHints({from.type(), &from.defaults()}, {to.type(), &to.defaults()}, retuned_);
    if (!sameLayout(from.type(), to.type())) {
        planParking();
    }
    for (std::size_t slot = 0; slot < to.type().fields.size(); ++slot) {
        if (to.type().fields[slot].type->kind != Kind::transient) {
            planField(to.type().fields[slot], hints_.part(slot));
        }
    }
    onlyCopies_ = planArrayCopy();
}

void Migration::planParking() {
    const DisplacedFields displaced = displacedFields(from_->type(), to_->type());
    const std::vector<FieldPath> gone = pathsGone(displaced);
    for (const FieldPath& path : displaced.lost) {
        const auto isWithin = [&](const FieldPath& other) { return startsWith(other, path); };
        if (path.size() == 1 && std::ranges::count_if(gone, isWithin) == 1) {
            removed_.push_back(findField(from_->type(), path.front()));
        } else {
            parksNested_ = true;
        }
    }
}

std::vector<const Extraction*> Migration::planExtractions(const Reach& reach) {
    const DisplacedFields displaced = displacedFields(from_->type(), to_->type(), &reach);
    const std::vector<FieldPath> gone = pathsGone(displaced);
    std::vector<const Extraction*> needed;
    for (const FieldPath& path : displaced.lost) {
        if (std::ranges::count(removed_, path.front(), &Field::name) == 0) {
            needed.push_back(
                &extractions_.try_emplace(path, from_->sharedType(), from_->defaults(), path, gone)
                     .first->second);
        }
    }
    return needed;
}

void Migration::planField(const Field& field, const MigrationHints* hints) {
    const Field* source = sourceOf(field, to_->type(), from_->type());
    const bool isAlike = source != nullptr && sameLayout(*source->type, *field.type);
    // A value that stayed parked because it did not fit is tried again when the type changes.
    std::vector<Claim> claims;
    if (!isAlike || source->name != field.name) {
        claims.push_back({&field.name, false});
    }
    for (const std::string& former : field.formerNames) {
        // A former name that is declared one build late still finds what that build parked.
        const bool isLate = source != nullptr && source->name != former &&
                            std::ranges::count(source->formerNames, former) == 0;
        if (isLate || !isAlike) {
            claims.push_back({&former, isLate});
        }
    }
    const bool retuned = hints != nullptr && (hints->oldDefault || !hints->parts.empty());
    if (isAlike && claims.empty() && !retuned && from_->type().kind != Kind::boxed &&
        field.type->plain) {
        appendRange(copies_, {source->offset, field.offset, field.type->size});
    } else {
        conversions_.push_back({source, &field, hints, std::move(claims)});
    }
}

bool Migration::leavesValuesAlone() const {
    return sameLayout(from_->type(), to_->type()) && retuned_.empty();
}

bool Migration::claims(const ParkedValue::OriginPtr& origin) const {
    const auto isMeant = [&](const Claim& claim) { return *claim.name == origin->name; };
    const auto claimsIt = [&](const Conversion& each) {
        return std::ranges::any_of(each.claims, isMeant);
    };
    return to_->type().kind != Kind::boxed &&
           ((!origin->isNested() && std::ranges::any_of(conversions_, claimsIt)) ||
            nestedReturns_.claims(origin));
}

bool Migration::planArrayCopy() {
    const auto isPlain = [](const Field* field) { return field->type->plain; };
    if (to_->bytes() == nullptr || !to_->type().plain || from_->type().kind == Kind::boxed ||
        changesVersion() || !std::ranges::all_of(removed_, isPlain) || parksNested_ ||
        !hints_.moves.empty()) {
        return false;
    }
    for (const CopyRange& copy : copies_) {
        arrayCopy_.add(copy);
    }
    for (const auto& [from, to, hints, claims] : conversions_) {
        if (from == nullptr) {
            continue;
        }
        if (keepsContent(hints) && sameLayout(*from->type, *to->type)) {
            arrayCopy_.add({from->offset, to->offset, to->type->size});
        } else if (keepsContent(hints) && widens(*from->type, *to->type)) {
            arrayCopy_.addWidening(*from->type, from->offset, *to);
        } else {
            return false;
        }
    }
    return true;
}

void Migration::copyAll(const void* source, void* target, std::size_t count) const {
    copyEach(target, to_->type().size, to_->bytes(), 0, to_->type().size, count);
    arrayCopy_.apply(source, target, count);
}

// It follows `convert`, `reclaim` and `restore`, for the cases in which no value has a say.
std::optional<Migration::Return> Migration::planReturn(const ParkedValue::OriginPtr& origin) const {
    const Conversion* taker = nullptr;
    for (const Conversion& conversion : conversions_) {
        for (const Claim& claim : conversion.claims) {
            if (*claim.name != origin->name) {
                continue;
            }
            if (taker != nullptr || (conversion.from != nullptr && !claim.overwrites)) {
                return std::nullopt;
            }
            taker = &conversion;
        }
    }
    const Type& from = *origin->type;
    if (taker == nullptr || nestedReturns_.claims(origin) ||
        (to_->type().migrate != nullptr && origin->version != from_->type().version) ||
        (shapeOf(from) != Shape::leaf && declaresMoves(to_->type()))) {
        return std::nullopt;
    }
    const Field& field = *taker->to;
    const MigrationHints hints =
        makeHints({from, &origin->defaults}, field, to_->defaults().find(field.name));
    Return plan{&field, {from.size, to_->type().size}};
    if (keepsContent(&hints) && sameShape(from, *field.type)) {
        forEachScalar(from, *field.type, {0, field.offset, 0},
                      [&](const Type& /*scalar*/, CopyRange range) { plan.copy.add(range); });
    } else if (keepsContent(&hints) && widens(from, *field.type)) {
        plan.copy.addWidening(from, 0, field);
    } else {
        return std::nullopt;
    }
    return plan;
}

void Migration::countReturned(const ParkedValue::Origin& origin, const Field& field,
                              std::uint64_t values) {
    const bool isRenamed = origin.name != field.name;
    counts_->add(isRenamed ? ChangeCounts::Fate::reclaimed : ChangeCounts::Fate::returned,
                 field.name, isRenamed ? origin.name : "", values);
}

Status Migration::apply(const void* source, void* target, ParkedValues& parked) {
    if (to_->type().kind == Kind::boxed) {
        return box(source, *static_cast<Value*>(target));
    }
    for (const CopyRange& copy : copies_) {
        std::memcpy(offsetBy(target, copy.to), offsetBy(source, copy.from), copy.size);
    }
    leftOut_.clear();
    Converter::FailedFields failures;
    for (const Conversion& conversion : conversions_) {
        if (const Status status = convert(conversion, source, target, parked, failures); !status) {
            return within(status.error(), to_->type().name, ".");
        }
    }
    for (const MigrationHints::Move& each : hints_.moves) {
        if (const Status status = move(each, source, target, failures); !status) {
            return within(status.error(), to_->type().name, ".");
        }
    }
    Status status = changesVersion() ? upgrade(source, target, parked, failures) : Status();
    status = status && !parked.empty() ? nestedReturns_.apply(target, parked, leftOut_) : status;
    for (auto failed = failures.begin(); status && failed != failures.end(); ++failed) {
        status = resolveFailure(*failed, source, parked);
    }
    for (auto field = removed_.begin(); status && field != removed_.end(); ++field) {
        status = park(**field, source, parked);
    }
    status = status && parksNested_ ? parkNested(source, failures, parked) : status;
    // These count as the newest: a reclaimed value wins over the value that replaced it.
    std::ranges::move(leftOut_, std::back_inserter(parked));
    return status;
}

Status Migration::convert(const Conversion& conversion, const void* source, void* target,
                          ParkedValues& parked, Converter::FailedFields& failures) {
    const Field* from = conversion.from;
    if (from == nullptr && parked.empty()) {
        return {};
    }
    const Result<Value> value = from != nullptr ? read(source, *from) : Value();
    if (!parked.empty() && value) {
        const Value* oldDefault = from != nullptr ? from_->defaults().find(from->name) : nullptr;
        const Result<bool> returned =
            reclaim(conversion, oldDefault == nullptr || *oldDefault == *value,
                    from_->type().version, target, parked);
        if (!returned || *returned || from == nullptr) {
            return returned ? Status() : returned.error();
        }
    }
    return fill(*from, value, *conversion.to, conversion.hints, target, failures);
}

Status Migration::move(const MigrationHints::Move& move, const void* source, void* target,
                       Converter::FailedFields& failures) {
    const Field& from = *move.from.front();
    const Result<Value> content = read(source, from);
    if (!content) {
        return fill(from, content, move.to, nullptr, target, failures);
    }
    const Value whole = Value::Object{{from.name, *content}};
    const Value* value = valueAt(move.from, &whole);
    return value != nullptr ? fill(from, *value, move.to, hints_.part(move.slot), target, failures)
                            : Status();
}

Status Migration::fill(const Field& from, const Result<Value>& value, const Field& to,
                       const MigrationHints* hints, void* target,
                       Converter::FailedFields& failures) {
    const bool continues = hints_.storedVersion != 0 || loss_ != Loss::refuse;
    const Status status =
        value ? converter_.convert(to, target, *value, hints, continues) : value.error();
    return continues && !status ? Converter::noteFailure(status, to, target, from.name, failures)
                                : status;
}

Result<bool> Migration::reclaim(const Conversion& conversion, bool holdsDefault,
                                std::uint32_t version, void* target, ParkedValues& parked) {
    for (const Claim& claim : conversion.claims) {
        for (auto each = parked.rbegin(); each != parked.rend(); ++each) {
            const bool isMeant = !each->origin->isNested() && each->origin->name == *claim.name &&
                                 (claim.overwrites || holdsDefault);
            Result<bool> returned =
                isMeant ? restore(*each, *conversion.to, version, target) : false;
            if (returned && *returned) {
                ParkedValues moved;
                nestedReturns_.splitOff(*each, moved, leftOut_);
                parked.insert(parked.erase(std::next(each).base()), moved.begin(), moved.end());
            }
            if (!returned || *returned) {
                return returned;
            }
        }
    }
    return false;
}

// Where a migration function says that versions differ in meaning, a value returns only to
// `version`.
Result<bool> Migration::restore(const ParkedValue& parked, const Field& field,
                                std::uint32_t version, void* target) {
    const ParkedValue::Origin& origin = *parked.origin;
    if (to_->type().migrate != nullptr && origin.version != version) {
        // A value of the old version is tried before the function, and one of the new after it.
        const bool isTried =
            origin.version == from_->type().version || origin.version == to_->type().version;
        if (!isTried && version == from_->type().version) {
            counts_->add(ChangeCounts::Fate::stillParked, origin.name);
        }
        return false;
    }
    const auto [hints, isNew] = returns_.try_emplace({parked.origin, &field});
    if (isNew) {
        hints->second =
            makeHints({*origin.type, &origin.defaults}, field, to_->defaults().find(field.name));
    }
    // Even under force, what does not fit whole stays parked.
    const Status status = Converter(Loss::refuse, *counts_)
                              .convert(field, target, parked.value, &hints->second, true);
    if (status) {
        countReturned(origin, field, 1);
        return true;
    }
    if (status.error().code != GRAFT_ERROR_BAD_VALUE &&
        status.error().code != GRAFT_ERROR_DATA_LOSS) {
        return status.error();
    }
    counts_->add(ChangeCounts::Fate::stillParked, origin.name);
    return false;
}

Status Migration::upgrade(const void* source, void* target, ParkedValues& parked,
                          Converter::FailedFields& failures) {
    Value stored = Value::Object{};
    if (Status status = box(source, stored); !status) {
        return status;
    }
    for (auto each = parked.rbegin(); each != parked.rend(); ++each) {
        if (!each->origin->isNested() && each->origin->version == from_->type().version &&
            stored.find(each->origin->name) == nullptr) {
            stored.set(each->origin->name, each->value);
        }
    }
    Status status = converter_.upgrade(to_->type(), target, stored, hints_.storedVersion, failures);
    // What the new version itself once parked needs no converting, and wins over the function.
    for (const Conversion& conversion : conversions_) {
        if (status && conversion.from == nullptr && to_->type().migrate != nullptr) {
            const Result<bool> returned =
                reclaim(conversion, true, to_->type().version, target, parked);
            status = returned ? Status() : returned.error();
        }
    }
    return status;
}

Status Migration::resolveFailure(const Converter::FailedField& failed, const void* source,
                                 ParkedValues& parked) {
    if (loss_ == Loss::refuse) {
        return within(failed.error, to_->type().name, ".");
    }
    if (loss_ == Loss::reset) {
        counts_->add(ChangeCounts::Fate::reset, failed.field->name);
        return {};
    }
    counts_->add(ChangeCounts::Fate::stillParked, std::string(failed.storedName));
    return park(*findField(from_->type(), failed.storedName), source, parked);
}

Status Migration::park(const Field& field, const void* source, ParkedValues& parked) {
    Result<Value> value = read(source, field);
    if (!value) {
        return dropUnreadable(field.name, value.error());
    }
    parked.push_back({originOf(field), std::move(*value)});
    return {};
}

const ParkedValue::OriginPtr& Migration::originOf(const Field& field) {
    ParkedValue::OriginPtr& origin = origins_[&field];
    if (!origin) {
        const Value* defaults = from_->defaults().find(field.name);
        origin = std::make_shared<const ParkedValue::Origin>(
            ParkedValue::Origin{field.name, withoutCode(*field.type),
                                defaults != nullptr ? *defaults : Value(), from_->type().version});
    }
    return origin;
}

const Result<Value>& Migration::readAlone(const void* source, const Field& field) {
    auto found = read_.find(&field);
    if (found == read_.end()) {
        Result<Value> value = read(source, field);
        if (value) {
            Value::Object whole(1);
            whole.front() = {field.name, std::move(*value)};
            *value = std::move(whole);
        }
        found = read_.emplace(&field, std::move(value)).first;
    }
    return found->second;
}

Status Migration::parkNested(const void* source, const Converter::FailedFields& failures,
                             ParkedValues& parked) {
    read_.clear();
    Reach reach;
    for (const Field& field : from_->type().fields) {
        // A field that cannot be read has failed already.
        if (field.type->hasReference && readAlone(source, field)) {
            reach.merge(reachOf(from_->type(), *readAlone(source, field)));
        }
    }
    const auto [needed, isNew] = extractionsByReach_.try_emplace(std::move(reach));
    if (isNew) {
        needed->second = planExtractions(needed->first);
    }
    Status status;
    for (const Extraction* extraction : needed->second) {
        status = status ? parkWithin(*extraction, source, failures, parked) : status;
    }
    return status;
}

Status Migration::parkWithin(const Extraction& extraction, const void* source,
                             const Converter::FailedFields& failures, ParkedValues& parked) {
    const Field& field = *findField(from_->type(), extraction.origin()->path.front());
    if (loss_ == Loss::park &&
        std::ranges::count(failures, field.name, &Converter::FailedField::storedName) > 0) {
        return {};  // The field around it has been parked whole.
    }
    const Result<Value>& whole = readAlone(source, field);
    if (!whole) {
        return dropUnreadable(extraction.origin()->name, whole.error());
    }
    extraction.park(*whole, parked);
    return {};
}

Status Migration::dropUnreadable(const std::string& path, const Error& error) {
    if (loss_ != Loss::reset) {
        return within(error, from_->type().name, ".");
    }
    counts_->add(ChangeCounts::Fate::dropped, path);
    return {};
}

void Migration::carryOrders(const void* source, void* target) {
    if (!packing_) {
        packing_.emplace(from_->sharedType());
    }
    if (const Value::List orders = ordersOf(*packing_, source); !orders.empty()) {
        orders_.apply(to_->type(), target, orders);
    }
}

Status Migration::box(const void* source, Value& target) const {
    target = Value::Object{};
    for (const Field& field : from_->type().fields) {
        if (field.type->kind == Kind::transient) {
            continue;
        }
        Result<Value> value = read(source, field);
        const Value* fallback = from_->defaults().find(field.name);
        if (!value && (loss_ != Loss::reset || fallback == nullptr)) {
            return within(value.error(), from_->type().name, ".");
        }
        target.as<Value::Object>()->push_back(
            {field.name, value ? std::move(*value) : Value(*fallback)});
    }
    return {};
}

Result<Value> Migration::read(const void* source, const Field& field) const {
    if (from_->type().kind != Kind::boxed) {
        Result<Value> value = encode(*field.type, offsetBy(source, field.offset));
        // If the old code crashes on a value, forcing the reload has to be a way out.
        const bool isLost = !value && value.error().code != GRAFT_ERROR_EXCEPTION;
        return value ? std::move(value)
                     : failure(isLost ? GRAFT_ERROR_BAD_VALUE : value.error().code, field.name,
                               ": ", value.error().message);
    }
    // An idle instance of a pool has no values.
    const Value* value = static_cast<const Value*>(source)->find(field.name);
    value = value != nullptr ? value : from_->defaults().find(field.name);
    return value != nullptr ? *value : Value();
}

}  // namespace graft::host
