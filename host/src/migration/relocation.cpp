#include "migration/relocation.hpp"

#include "types/neutral_parts.hpp"

namespace graft::host {
namespace {

Value valueAround(std::span<const std::string> path, const Value& content) {
    if (path.empty()) {
        return content;
    }
    return Value::Object{{path.front(), valueAround(path.subspan(1), content)}};
}

/// `owner` with only the fields on `path`, and `content` at its end.
TypePtr typeAround(const Type& owner, std::span<const std::string> path, const TypePtr& content,
                   const Value& defaults) {
    if (path.empty()) {
        return content;
    }
    auto made = std::make_shared<Type>();
    made->name = owner.name;
    made->version = owner.version;
    made->plain = false;
    made->defaults = valueAround(path, defaults);
    // The target may have yet to regain the field.
    const Field* known = findField(owner, path.front());
    Field field = known != nullptr ? *known : Field{path.front(), made};
    field.type = typeAround(*field.type, path.subspan(1), content, defaults);
    made->hasReference = field.type->hasReference;
    made->fields.push_back(std::move(field));
    return made;
}

}  // namespace

const Relocation::Plan& Relocation::planFor(const ParkedValue::OriginPtr& origin) {
    const auto [place, isNew] = plans_.try_emplace(origin, Plan{AsStruct(*origin)});
    Plan& plan = place->second;
    const FieldPath& path = plan.whole.path;
    const bool isWithin = startsWith(path, *former_);
    if (!isNew || !(isWithin || startsWith(*former_, path)) ||
        chainOf(*plan.whole.type, *former_).empty()) {
        return plan;
    }
    plan.taken = plan.whole.extraction(isWithin ? path : *former_, {});
    if (!isWithin) {
        plan.rest = plan.whole.extraction(path, {former_, 1});
    }
    const ParkedValue::Origin& taken = *plan.taken->origin();
    const FieldChain chain = chainOf(*taken.type, *former_);
    const Value* defaults = placeOf(chain, {*taken.type, &taken.defaults}).defaults;
    const TypePtr type = typeAround(*target_, *field_, chain.back()->type,
                                    defaults != nullptr ? *defaults : Value());
    FieldPath relocated = *field_;
    relocated.insert(relocated.end(), taken.path.begin() + std::ssize(*former_), taken.path.end());
    plan.relocated = std::make_shared<const ParkedValue::Origin>(ParkedValue::Origin{
        dottedPath(*type, relocated), type, type->defaults, type->version, relocated});
    return plan;
}

ParkedValues Relocation::take(ParkedValues& parked) {
    ParkedValues taken;
    for (ParkedValue& each : std::exchange(parked, {})) {
        const Plan& plan = planFor(each.origin);
        if (!plan.taken) {
            parked.push_back(std::move(each));
            continue;
        }
        const Value whole = plan.whole.valueOf(std::move(each.value));
        ParkedValues cut;
        plan.taken->park(whole, cut);
        for (const ParkedValue& piece : cut) {
            const FieldChain chain = chainOf(*piece.origin->type, *former_);
            taken.push_back({plan.relocated, valueAround(*field_, *valueAt(chain, &piece.value))});
        }
        if (plan.rest) {
            plan.rest->park(whole, parked);
        }
    }
    return taken;
}

}  // namespace graft::host
