#include "migration/field_returns.hpp"

#include "migration/transfer.hpp"
#include "types/comparison.hpp"
#include "types/encode.hpp"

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

}  // namespace

const FieldReturns::Plan& FieldReturns::planFor(const ParkedValue::OriginPtr& origin,
                                                std::optional<Reach> reach) const {
    std::pair key(origin, std::move(reach));
    auto found = plans_.find(key);
    if (found == plans_.end()) {
        Plan plan{AsStruct(*origin)};
        planRoute(plan);
        planSplit(plan, key.second ? &*key.second : nullptr);
        found = plans_.emplace(std::move(key), std::move(plan)).first;
    }
    return found->second;
}

const FieldReturns::Plan& FieldReturns::planFor(const ParkedValue& parked) const {
    const Plan& general = planFor(parked.origin, std::nullopt);
    return parked.origin->type->hasReference && !general.parts.empty()
               ? planFor(parked.origin,
                         reachOf(*general.whole.type, general.whole.valueOf(parked.value)))
               : general;
}

void FieldReturns::planRoute(Plan& plan) const {
    const Type& type = *plan.whole.type;
    plan.route = routeOf(type, plan.whole.path, to_->type());
    if (!plan.route.empty() && !isStruct(*plan.route.back().toOwner) &&
        !plan.route.back().toOwner->isFamily) {
        plan.route.clear();  // A variant has no room for an object that was parked.
    }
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

void FieldReturns::planSplit(Plan& plan, const Reach* reach) const {
    const FieldPath& path = plan.whole.path;
    const auto isWithin = [&](const FieldPath& other) {
        return other.size() > path.size() && startsWith(other, path);
    };
    const DisplacedFields displaced = displacedFields(*plan.whole.type, to_->type(), reach);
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
    const Plan& plan = planFor(origin, std::nullopt);
    return plan.shouldTry || plan.rest;
}

Status FieldReturns::apply(void* target, ParkedValues& parked, ParkedValues& leftOut) const {
    std::set<FieldPath> filled;
    // The newest first, since its data may identify the elements of an older value.
    for (std::size_t next = parked.size(); next > 0;) {
        const auto each = parked.begin() + static_cast<std::ptrdiff_t>(--next);
        const Plan& plan = planFor(*each);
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
    const Plan& plan = planFor(returned);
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
