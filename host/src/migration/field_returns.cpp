#include "migration/field_returns.hpp"

#include "migration/element_matching.hpp"
#include "types/encode.hpp"
#include "types/neutral_parts.hpp"

#include <set>

namespace graft::host {
namespace {

FieldPath destinationOf(const Route& route) {
    FieldPath path;
    for (const Hop& hop : route) {
        std::ranges::copy(namesOf(hop.to), std::back_inserter(path));
    }
    return path;
}

bool crossesMigration(const Route& route) {
    return std::ranges::any_of(route, [](const Hop& hop) {
        return hop.toOwner->migrate != nullptr && hop.fromOwner->version != hop.toOwner->version;
    });
}

/// Whether `live` holds its default wherever a value of the type `parked` would write. A struct may
/// have fields that came from elsewhere.
bool holdsDefault(const Type& parked, const Type& type, const Value& live, const Value& fallback) {
    if (!isStruct(parked) || !isStruct(type)) {
        return live == fallback;
    }
    return std::ranges::all_of(parked.fields, [&](const Field& field) {
        const Field* successor = successorOf(field, parked, type);
        return successor == nullptr ||
               holdsDefault(*field.type, *successor->type, *live.find(successor->name),
                            *fallback.find(successor->name));
    });
}

/// A part of a value, with its type and its default.
struct ValuePart {
    TypeAndDefault typed;
    Value* value;
};

/// Follows a route through a parked value and the live one, and moves the parked field across.
class Transfer {
public:
    Transfer(const Route& route, bool overwrites, ChangeCounts& counts)
        : route_(&route), overwrites_(overwrites), counts_(&counts) {}

    const Status& status() const { return status_; }
    std::uint64_t returned() const { return returned_; }

    void walk(ValuePart wrappedParked, ValuePart wrappedLive, std::size_t step) {
        const ValuePart parked{unwrap(wrappedParked.typed),
                               coreValue(wrappedParked.typed.type, wrappedParked.value)};
        const ValuePart live{unwrap(wrappedLive.typed),
                             coreValue(wrappedLive.typed.type, wrappedLive.value)};
        if (parked.value == nullptr || live.value == nullptr || !status_) {
            return;
        }
        if (live.typed.type.element) {
            walkElements(parked, live, step);
            return;
        }
        const Hop& hop = (*route_)[step];
        if (step > 0 && haveOtherIds({parked.typed.type, *parked.value},
                                     {live.typed.type, *live.value}, *route_->back().from.back())) {
            return;
        }
        const ValuePart from{placeOf(hop.from, parked.typed), valueAt(hop.from, parked.value)};
        const ValuePart to{placeOf(hop.to, live.typed), valueAt(hop.to, live.value)};
        if (step + 1 < route_->size()) {
            walk(from, to, step + 1);
        } else if (from.value != nullptr && to.value != nullptr) {
            status_ = put(from, to);
        }
    }

private:
    void walkElements(ValuePart parked, ValuePart live, std::size_t step) {
        const std::vector<std::optional<std::size_t>> matches =
            matchElements({parked.typed.type, *parked.value}, {live.typed.type, *live.value},
                          *route_->back().from.back());
        const std::vector<Value*> before = elementsIn(parked.typed.type, *parked.value);
        const std::vector<Value*> now = elementsIn(live.typed.type, *live.value);
        for (std::size_t i = 0; i < matches.size(); ++i) {
            if (const std::optional<std::size_t> match = matches[i]) {
                walk({elementAt(parked.typed, i), before[i]},
                     {elementAt(live.typed, *match), now[*match]}, step);
            }
        }
    }

    Status put(ValuePart from, ValuePart to) {
        const Hop& hop = route_->back();
        const Value* held = heldBy(from.typed.type, *from.value);
        const auto isDefault = [&](const Value* fallback) {
            return fallback != nullptr &&
                   holdsDefault(*from.typed.type.element, to.typed.type, *to.value, *fallback);
        };
        if (held == nullptr || !(overwrites_ || isDefault(to.typed.defaults) ||
                                 isDefault(valueAt(hop.to, &hop.toOwner->defaults)))) {
            return {};
        }
        const Value* oldDefault = from.typed.defaults != nullptr
                                      ? heldBy(from.typed.type, *from.typed.defaults)
                                      : nullptr;
        const Field field = flattened(hop.to);
        Result<Value> converted = convert(
            field, makeHints({*from.typed.type.element, oldDefault}, field, to.typed.defaults),
            *held, *to.value);
        if (!converted) {
            const GraftStatus code = converted.error().code;
            return code == GRAFT_ERROR_BAD_VALUE || code == GRAFT_ERROR_DATA_LOSS
                       ? Status()
                       : converted.error();
        }
        *to.value = std::move(*converted);
        *from.value = {};
        ++returned_;
        return {};
    }

    /// In a struct of its own, since a field such as a C array cannot be made alone.
    Result<Value> convert(const Field& field, const MigrationHints& hints, const Value& parked,
                          const Value& live) const {
        const Result<Instance> owner = Instance::make(TypePtr(TypePtr(), route_->back().toOwner));
        if (!owner) {
            return owner.error();
        }
        void* const target = offsetBy(owner->data(), field.offset);
        Status status = Decoder().decode(*field.type, target, live, field.name);
        status = status ? Converter(Loss::refuse, *counts_)
                              .convert(field, owner->data(), parked, &hints, false)
                        : status;
        return status ? encode(*field.type, target) : status.error();
    }

    const Route* route_;
    bool overwrites_;
    ChangeCounts* counts_;
    Status status_;
    std::uint64_t returned_ = 0;
};

}  // namespace

const FieldReturns::Plan& FieldReturns::planFor(const ParkedValue::OriginPtr& origin) const {
    auto found = plans_.find(origin);
    if (found == plans_.end()) {
        Plan plan{AsStruct(*origin)};
        planRoute(plan);
        planSplit(plan);
        found = plans_.emplace(origin, std::move(plan)).first;
    }
    return found->second;
}

void FieldReturns::planRoute(Plan& plan) const {
    const Type& type = *plan.whole.type;
    plan.route = routeOf(type, plan.whole.path, to_->type());
    // The Migration itself restores a top-level value that returns by its name.
    if (plan.route.empty() ||
        (!plan.whole.isNested && from_ != nullptr && plan.route.front().to.size() == 1)) {
        return;
    }
    plan.isOutdated = crossesMigration(plan.route);
    if (from_ == nullptr) {
        plan.shouldTry = true;
        plan.overwrites = overwrites_;
        return;
    }
    // What stayed parked is tried again when the field's type changes.
    const Route earlier = routeOf(type, plan.whole.path, *from_);
    plan.shouldTry =
        earlier.empty() || crossesMigration(earlier) != plan.isOutdated ||
        !sameShape(*earlier.back().to.back()->type, *plan.route.back().to.back()->type);
    // The field was there under this name, and only now says that it came from another. If it has
    // just been renamed, what it holds is newer than what was parked.
    const FieldPath destination = destinationOf(plan.route);
    const Route back = routeOf(to_->type(), destination, *from_);
    plan.overwrites = earlier.empty() && destination != plan.whole.path && !back.empty() &&
                      namesOf(back.back().to) == namesOf(back.back().from);
}

void FieldReturns::planSplit(Plan& plan) const {
    const FieldPath& path = plan.whole.path;
    const auto isWithin = [&](const FieldPath& other) {
        return other.size() > path.size() && startsWith(other, path);
    };
    const DisplacedFields displaced = displacedFields(*plan.whole.type, to_->type());
    std::vector<FieldPath> cuts;
    std::ranges::copy_if(displaced.lost, std::back_inserter(cuts), isWithin);
    bool splits = plan.shouldTry && (!cuts.empty() || !plan.whole.isNested);
    for (const DisplacedFields::Move& move : displaced.moved) {
        if (isWithin(move.from) && move.depth < path.size()) {
            cuts.push_back(move.from);
            splits = splits || plan.shouldTry || from_ == nullptr ||
                     routeOf(*plan.whole.type, move.from, *from_).empty();
        }
    }
    for (const FieldPath& cut : cuts) {
        plan.parts.push_back(plan.whole.extraction(cut, cuts));
    }
    if (splits) {
        plan.rest = plan.whole.extraction(path, cuts);
    }
}

bool FieldReturns::claims(const ParkedValue::OriginPtr& origin) const {
    const Plan& plan = planFor(origin);
    return plan.shouldTry || plan.rest;
}

Status FieldReturns::apply(void* target, ParkedValues& parked, ParkedValues& leftOut) const {
    std::set<FieldPath> filled;
    // The newest first, since its data may identify the elements of an older value.
    for (std::size_t next = parked.size(); next > 0;) {
        const auto each = parked.begin() + static_cast<std::ptrdiff_t>(--next);
        const Plan& plan = planFor(each->origin);
        if (plan.rest) {
            ParkedValues pieces;
            splitOff(*each, pieces, leftOut);
            plan.rest->park(plan.whole.valueOf(each->value), pieces);
            next += pieces.size();
            parked.insert(parked.erase(each), pieces.begin(), pieces.end());
        } else if (plan.shouldTry && filled.insert(destinationOf(plan.route)).second) {
            if (Status status = restore(plan, *each, target); !status) {
                return status;
            }
            if (valuesIn(*each).empty()) {
                parked.erase(each);
            }
        }
    }
    return {};
}

void FieldReturns::splitOff(const ParkedValue& returned, ParkedValues& moved,
                            ParkedValues& leftOut) const {
    const Plan& plan = planFor(returned.origin);
    for (const Extraction& part : plan.parts) {
        part.park(plan.whole.valueOf(returned.value), claims(part.origin()) ? moved : leftOut);
    }
}

Status FieldReturns::restore(const Plan& plan, ParkedValue& parked, void* target) const {
    const ParkedValue::Origin& origin = *parked.origin;
    const Field& field = *plan.route.front().to.front();
    void* const address = offsetBy(target, field.offset);
    Result<Value> content = encode(*field.type, address);
    if (!content) {
        return content.error();
    }
    Value live = Value::Object{{field.name, std::move(*content)}};
    Transfer transfer(plan.route, plan.overwrites, *counts_);
    if (!plan.isOutdated) {
        transfer.walk({{*origin.type, &origin.defaults}, &parked.value},
                      {{to_->type(), &to_->defaults()}, &live}, 0);
    }
    const std::string path = dottedPath(to_->type(), destinationOf(plan.route));
    const bool isSame = path == origin.name;
    counts_->add(isSame ? ChangeCounts::Fate::returned : ChangeCounts::Fate::reclaimed, path,
                 isSame ? "" : origin.name, transfer.returned());
    counts_->add(ChangeCounts::Fate::stillParked, origin.name, {}, valuesIn(parked).size());
    return transfer.status() && transfer.returned() != 0
               ? Decoder().decode(*field.type, address, *live.find(field.name), field.name)
               : transfer.status();
}

}  // namespace graft::host
