#include "schema/migration.hpp"

#include "platform/text.hpp"
#include "schema/encode.hpp"

#include <algorithm>
#include <cstring>

namespace graft::host {

const Field* sourceOf(const Field& field, const Type& from) {
    const Field* source = findField(from, field.name);
    for (auto former = field.formerNames.begin();
         source == nullptr && former != field.formerNames.end(); ++former) {
        source = findField(from, *former);
    }
    const bool stored = source != nullptr && source->type->kind != Kind::transient &&
                        field.type->kind != Kind::transient;
    return stored ? source : nullptr;
}

bool isRetuned(const Prototype& from, const Field& source, const Prototype& to,
               const Field& field) {
    const Value* before = from.defaults().find(source.name);
    const Value* after = to.defaults().find(field.name);
    return field.tunable && before != nullptr && after != nullptr && *before != *after;
}

Migration::Migration(const Prototype& from, const Prototype& to) : from_(&from), to_(&to) {
    if (to.type().kind == Kind::boxed) {
        return;
    }
    for (const Field& field : from.type().fields) {
        if (field.type->kind != Kind::transient) {
            removed_.push_back(&field);
        }
    }
    for (const Field& field : to.type().fields) {
        if (field.type->kind != Kind::transient) {
            planField(field);
        }
    }
}

void Migration::planField(const Field& field) {
    const Field* source = sourceOf(field, from_->type());
    // A former name that is declared one build late still finds what that build parked.
    for (const std::string& former : field.formerNames) {
        if (source == nullptr ||
            std::count(source->formerNames.begin(), source->formerNames.end(), former) == 0) {
            claims_.push_back({&former, &field});
        }
    }
    if (source == nullptr) {
        claims_.push_back({&field.name, &field});
        return;
    }
    std::erase(removed_, source);
    const bool retuned = isRetuned(*from_, *source, *to_, field);
    retunes_ = retunes_ || retuned;
    if (!retuned && from_->type().kind != Kind::boxed && field.type->plain &&
        sameLayout(*source->type, *field.type)) {
        copies_.push_back({source->offset, field.offset, field.type->size});
    } else {
        conversions_.push_back(
            {source, &field, retuned ? from_->defaults().find(source->name) : nullptr});
    }
}

bool Migration::leavesValuesAlone(bool hasParkedFields) const {
    return sameLayout(from_->type(), to_->type()) && !retunes_ &&
           (claims_.empty() || !hasParkedFields);
}

Status Migration::apply(const void* source, void* target, Value& parked) {
    if (to_->type().kind == Kind::boxed) {
        *static_cast<Value*>(target) = encode(from_->type(), source);
        return {};
    }
    for (const Copy& copy : copies_) {
        std::memcpy(offsetBy(target, copy.to), offsetBy(source, copy.from), copy.size);
    }
    for (const Conversion& conversion : conversions_) {
        const Value value = read(source, *conversion.from);
        if (conversion.oldDefault != nullptr && value == *conversion.oldDefault) {
            continue;
        }
        const Field& field = *conversion.to;
        const Status status =
            decoder_.decode(*field.type, offsetBy(target, field.offset), value, field.name);
        if (!status) {
            return within(status.error(), to_->type().name, ".");
        }
    }
    if (!parked.isNull()) {
        reclaim(target, parked);
    }
    for (const Field* field : removed_) {
        parked.set(field->name, read(source, *field));
    }
    return {};
}

Value Migration::read(const void* source, const Field& field) const {
    if (from_->type().kind != Kind::boxed) {
        return encode(*field.type, offsetBy(source, field.offset));
    }
    const Value* value = static_cast<const Value*>(source)->find(field.name);
    return value != nullptr ? *value : Value();
}

void Migration::reclaim(void* target, Value& parked) {
    for (const Claim& claim : claims_) {
        const Value* value = parked.find(*claim.name);
        if (value == nullptr) {
            continue;
        }
        const Type& type = *claim.to->type;
        void* place = offsetBy(target, claim.to->offset);
        const Value before = encode(type, place);
        if (decoder_.decode(type, place, *value, claim.to->name)) {
            parked.erase(*claim.name);
        } else {
            // It stays parked, and whatever part of it was written is undone.
            (void)decoder_.decode(type, place, before, claim.to->name);
        }
    }
    if (parked == Value::Object{}) {
        parked = {};
    }
}

}  // namespace graft::host
