#include "schema/migration.hpp"

#include "platform/text.hpp"
#include "schema/encode.hpp"
#include "schema/neutral_parts.hpp"
#include "schema/numbers.hpp"

#include <algorithm>
#include <cstring>

namespace graft::host {

namespace {

/// Copies `count` pieces of `size` bytes, which lie a stride apart.
void copyEach(void* target, std::size_t targetStride, const void* source, std::size_t sourceStride,
              std::size_t size, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        copyBytes(offsetBy(target, i * targetStride), offsetBy(source, i * sourceStride), size);
    }
}

}  // namespace

Migration::Migration(const Prototype& from, const Prototype& to, Loss loss, Tally& tally)
    : from_(&from), to_(&to), loss_(loss), tally_(&tally) {
    if (to.type().kind == Kind::boxed) {
        return;
    }
    guide_ = makeGuide({from.type(), &from.defaults()}, {to.type(), &to.defaults()}, retuned_);
    if (!sameLayout(from.type(), to.type())) {
        planParking();
    }
    for (std::size_t slot = 0; slot < to.type().fields.size(); ++slot) {
        if (to.type().fields[slot].type->kind != Kind::transient) {
            planField(to.type().fields[slot], guide_.part(slot));
        }
    }
}

void Migration::planParking() {
    const Departures departures = departuresOf(from_->type(), to_->type());
    const std::vector<FieldPath> gone = departures.all();
    for (const FieldPath& path : departures.lost) {
        const auto isWithin = [&](const FieldPath& other) { return startsWith(other, path); };
        if (path.size() == 1 && std::ranges::count_if(gone, isWithin) == 1) {
            removed_.push_back(findField(from_->type(), path.front()));
        } else {
            extractions_.emplace_back(from_->sharedType(), from_->defaults(), path, gone);
        }
    }
}

void Migration::planField(const Field& field, const Guide* guide) {
    const Field* source = sourceOf(field, to_->type(), from_->type());
    const bool isAlike = source != nullptr && sameLayout(*source->type, *field.type);
    // A value that stayed parked because it did not fit is tried again when the type changes.
    std::vector<Claim> claims;
    if (!isAlike || source->name != field.name) {
        claims.push_back({&field.name, false});
    }
    for (const std::string& former : field.formerNames) {
        // A former name that is declared one build late still finds what that build parked.
        const bool isLate =
            source != nullptr && source->name != former &&
            std::count(source->formerNames.begin(), source->formerNames.end(), former) == 0;
        if (isLate || !isAlike) {
            claims.push_back({&former, isLate});
        }
    }
    const bool retuned = guide != nullptr && (guide->oldDefault || !guide->parts.empty());
    if (isAlike && claims.empty() && !retuned && from_->type().kind != Kind::boxed &&
        field.type->plain) {
        planCopy({source->offset, field.offset, field.type->size});
    } else {
        conversions_.push_back({source, &field, guide, std::move(claims)});
    }
}

void Migration::planCopy(Copy copy) {
    Copy* const last = copies_.empty() ? nullptr : &copies_.back();
    if (last != nullptr && last->from + last->size == copy.from &&
        last->to + last->size == copy.to) {
        last->size += copy.size;
    } else {
        copies_.push_back(copy);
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

bool Migration::onlyCopies() const {
    const auto isSimple = [](const Conversion& each) {
        return each.from == nullptr || (widens(*each.from->type, *each.to->type) &&
                                        (each.guide == nullptr || !each.guide->oldDefault));
    };
    return to_->bytes() != nullptr && to_->type().plain && from_->type().kind != Kind::boxed &&
           guide_.storedVersion == 0 && removed_.empty() && extractions_.empty() &&
           guide_.moves.empty() && std::ranges::all_of(conversions_, isSimple);
}

void Migration::copyAll(const void* source, void* target, std::size_t count) const {
    const std::size_t size = to_->type().size;
    copyEach(target, size, to_->bytes(), 0, size, count);
    for (const Copy& copy : copies_) {
        copyEach(offsetBy(target, copy.to), size, offsetBy(source, copy.from), from_->type().size,
                 copy.size, count);
    }
    for (const Conversion& each : conversions_) {
        if (each.from != nullptr) {
            widenEach({*each.from->type, offsetBy(source, each.from->offset), from_->type().size},
                      {*each.to->type, offsetBy(target, each.to->offset), size}, count);
        }
    }
}

Status Migration::apply(const void* source, void* target, ParkedValues& parked) {
    if (to_->type().kind == Kind::boxed) {
        return box(source, *static_cast<Value*>(target));
    }
    for (const Copy& copy : copies_) {
        std::memcpy(offsetBy(target, copy.to), offsetBy(source, copy.from), copy.size);
    }
    leftOut_.clear();
    Converter::Misfits misfits;
    for (const Conversion& conversion : conversions_) {
        if (const Status status = convert(conversion, source, target, parked, misfits); !status) {
            return within(status.error(), to_->type().name, ".");
        }
    }
    for (const Guide::Move& each : guide_.moves) {
        if (const Status status = move(each, source, target, misfits); !status) {
            return within(status.error(), to_->type().name, ".");
        }
    }
    Status status = guide_.storedVersion != 0 ? upgrade(source, target, parked, misfits) : Status();
    status = status && !parked.empty() ? nestedReturns_.apply(target, parked, leftOut_) : status;
    for (auto misfit = misfits.begin(); status && misfit != misfits.end(); ++misfit) {
        status = settle(*misfit, source, parked);
    }
    for (auto field = removed_.begin(); status && field != removed_.end(); ++field) {
        status = park(**field, source, parked);
    }
    for (auto each = extractions_.begin(); status && each != extractions_.end(); ++each) {
        status = parkWithin(*each, source, misfits, parked);
    }
    // These count as the newest: a value that was reclaimed outranks the one that stood in for it.
    std::ranges::move(leftOut_, std::back_inserter(parked));
    return status;
}

Status Migration::convert(const Conversion& conversion, const void* source, void* target,
                          ParkedValues& parked, Converter::Misfits& misfits) {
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
    return fill(*from, value, *conversion.to, conversion.guide, target, misfits);
}

Status Migration::move(const Guide::Move& move, const void* source, void* target,
                       Converter::Misfits& misfits) {
    const Field& from = *move.from.front();
    const Result<Value> content = read(source, from);
    if (!content) {
        return fill(from, content, move.to, nullptr, target, misfits);
    }
    const Value whole = Value::Object{{from.name, *content}};
    const Value* value = valueAt(move.from, &whole);
    return value != nullptr ? fill(from, *value, move.to, guide_.part(move.slot), target, misfits)
                            : Status();
}

Status Migration::fill(const Field& from, const Result<Value>& value, const Field& to,
                       const Guide* guide, void* target, Converter::Misfits& misfits) {
    const bool goesOn = guide_.storedVersion != 0 || loss_ != Loss::refuse;
    const Status status =
        value ? converter_.convert(to, target, *value, guide, goesOn) : value.error();
    return goesOn && !status ? Converter::keepMisfit(status, to, target, from.name, misfits)
                             : status;
}

Result<bool> Migration::reclaim(const Conversion& conversion, bool holdsDefault,
                                std::uint32_t version, void* target, ParkedValues& parked) {
    for (const Claim& claim : conversion.claims) {
        for (auto each = parked.rbegin(); each != parked.rend(); ++each) {
            const bool isMeant = !each->origin->isNested() && each->origin->name == *claim.name &&
                                 (claim.overwrites || holdsDefault);
            Result<bool> returned =
                isMeant ? bringBack(*each, *conversion.to, version, target) : false;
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
Result<bool> Migration::bringBack(const ParkedValue& parked, const Field& field,
                                  std::uint32_t version, void* target) {
    const ParkedValue::Origin& origin = *parked.origin;
    if (to_->type().migrate != nullptr && origin.version != version) {
        // One of either end of this upgrade has its turn before or after the function.
        const bool hasTurn =
            origin.version == from_->type().version || origin.version == to_->type().version;
        if (!hasTurn && version == from_->type().version) {
            tally_->add(Tally::Fate::stillParked, origin.name);
        }
        return false;
    }
    const auto [guide, isNew] = returns_.try_emplace({parked.origin, &field});
    if (isNew) {
        guide->second =
            makeGuide({*origin.type, &origin.defaults}, field, to_->defaults().find(field.name));
    }
    // Even under force, what does not fit whole stays parked.
    const Status status =
        Converter(Loss::refuse, *tally_).convert(field, target, parked.value, &guide->second, true);
    if (status) {
        tally_->add(origin.name == field.name ? Tally::Fate::returned : Tally::Fate::reclaimed,
                    field.name, origin.name == field.name ? "" : origin.name);
        return true;
    }
    if (status.error().code != GRAFT_ERROR_BAD_VALUE &&
        status.error().code != GRAFT_ERROR_DATA_LOSS) {
        return status.error();
    }
    tally_->add(Tally::Fate::stillParked, origin.name);
    return false;
}

Status Migration::upgrade(const void* source, void* target, ParkedValues& parked,
                          Converter::Misfits& misfits) {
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
    Status status = converter_.upgrade(to_->type(), target, stored, guide_.storedVersion, misfits);
    // What the new version itself once parked needs no converting, and outranks the function.
    for (const Conversion& conversion : conversions_) {
        if (status && conversion.from == nullptr && to_->type().migrate != nullptr) {
            const Result<bool> returned =
                reclaim(conversion, true, to_->type().version, target, parked);
            status = returned ? Status() : returned.error();
        }
    }
    return status;
}

Status Migration::settle(const Converter::Misfit& misfit, const void* source,
                         ParkedValues& parked) {
    if (loss_ == Loss::refuse) {
        return within(misfit.error, to_->type().name, ".");
    }
    if (loss_ == Loss::reset) {
        tally_->add(Tally::Fate::reset, misfit.field->name);
        return {};
    }
    tally_->add(Tally::Fate::stillParked, std::string(misfit.storedName));
    return park(*findField(from_->type(), misfit.storedName), source, parked);
}

Status Migration::park(const Field& field, const void* source, ParkedValues& parked) {
    Result<Value> value = read(source, field);
    if (!value && loss_ == Loss::reset) {
        tally_->add(Tally::Fate::dropped, field.name);
        return {};
    }
    if (!value) {
        return within(value.error(), from_->type().name, ".");
    }
    ParkedValue::OriginPtr& origin = origins_[&field];
    if (!origin) {
        const Value* defaults = from_->defaults().find(field.name);
        origin = std::make_shared<const ParkedValue::Origin>(
            ParkedValue::Origin{field.name, withoutCode(*field.type),
                                defaults != nullptr ? *defaults : Value(), from_->type().version});
    }
    parked.push_back({origin, std::move(*value)});
    return {};
}

Status Migration::parkWithin(const Extraction& extraction, const void* source,
                             const Converter::Misfits& misfits, ParkedValues& parked) {
    const Field& field = *findField(from_->type(), extraction.origin()->path.front());
    if (loss_ == Loss::park &&
        std::ranges::count(misfits, field.name, &Converter::Misfit::storedName) > 0) {
        return {};  // The field around it has been parked whole.
    }
    Result<Value> value = read(source, field);
    if (value) {
        extraction.park(Value::Object{{field.name, std::move(*value)}}, parked);
    } else if (loss_ == Loss::reset) {
        tally_->add(Tally::Fate::dropped, extraction.origin()->name);
    } else {
        return within(value.error(), from_->type().name, ".");
    }
    return {};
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
