#include "abi/field_plans.hpp"

#include "types/abi_struct.hpp"
#include "types/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace graft::host {
namespace {

bool canBePlanned(const Type& type) {
    if (type.kind == Kind::structure) {
        return type.size <= FieldPlan::mostBytes && type.moves.empty() &&
               !anyPart(type, [](const Type& part) { return !canBePlanned(part); });
    }
    // The datum of a large uint64_t is JSON.
    const bool mayBeJson = type.kind == Kind::unsignedInteger && type.size == sizeof(std::uint64_t);
    return (isNumber(type) && !mayBeJson) || type.kind == Kind::boolean || type.kind == Kind::actor;
}

GraftDatumKind datumKindOf(const Type& type) {
    switch (type.kind) {
        case Kind::structure:
            return GRAFT_DATUM_OBJECT;
        case Kind::real:
            return GRAFT_DATUM_REAL;
        case Kind::boolean:
            return GRAFT_DATUM_BOOL;
        case Kind::actor:
            return GRAFT_DATUM_ACTOR;
        default:
            return GRAFT_DATUM_INTEGER;
    }
}

[[gnu::noinline]] bool storeOtherLeaf(const Type& type, void* address, const GraftDatum& datum) {
    if (isNumber(type)) {
        return datum.kind == GRAFT_DATUM_REAL
                   ? storeNumber(type, address, Value(datum.real), false)
                   : datum.kind == GRAFT_DATUM_INTEGER &&
                         storeNumber(type, address, Value(datum.integer), false);
    }
    if (datum.kind != datumKindOf(type)) {
        return false;
    }
    type.kind == Kind::actor ? store(address, datum.actor)
                             : store<std::uint8_t>(address, datum.integer != 0 ? 1 : 0);
    return true;
}

bool storeDatumItems(const Type& type, void* address, const GraftDatum& datum);

[[gnu::always_inline]] inline bool storeDatum(const Type& type, void* address,
                                              const GraftDatum& datum) {
    if (type.kind == Kind::real && type.size == sizeof(float) && datum.kind == GRAFT_DATUM_REAL &&
        std::abs(datum.real) <= std::numeric_limits<float>::max()) {
        store(address, static_cast<float>(datum.real));
        return true;
    }
    return type.kind == Kind::structure ? storeDatumItems(type, address, datum)
                                        : storeOtherLeaf(type, address, datum);
}

bool storeDatumItems(const Type& type, void* address, const GraftDatum& datum) {
    if (datum.kind != GRAFT_DATUM_OBJECT || datum.items == nullptr) {
        return false;
    }
    const AbiArray items(datum.items, datum.itemCount, datum.itemStride);
    for (std::size_t i = 0; i < items.size(); ++i) {
        const GraftDatum item = items[i];
        const std::string_view name = view(item.name);
        const Field* const field = i < type.fields.size() && type.fields[i].name == name
                                       ? &type.fields[i]
                                       : findField(type, name);
        if (field == nullptr || !storeDatum(*field->type, offsetBy(address, field->offset), item)) {
            return false;
        }
    }
    return true;
}

}  // namespace

[[gnu::noinline]] std::shared_ptr<FieldPlan> FieldPlan::make(const Catalog& catalog,
                                                             std::string_view component,
                                                             std::string_view path) {
    constexpr std::size_t longestPath = 256;
    const std::optional<TypeIndex> type = catalog.findType(component);
    if (!type || !catalog.type(*type).is(Role::component) || path.size() > longestPath) {
        return nullptr;
    }
    const FieldPlace place = findPlace(catalog.type(*type).prototype->type(), path);
    return place.type != nullptr && canBePlanned(*place.type)
               ? std::make_shared<FieldPlan>(catalog.type(*type), *type, path, place)
               : nullptr;
}

FieldPlan::FieldPlan(const TypeEntry& component, TypeIndex type, std::string_view path,
                     FieldPlace place)
    : key_{NameFingerprint(component.name), NameFingerprint(path)},
      component_(component.name),
      path_(path),
      type_(type),
      schema_(&component.prototype->type()),
      lifetime_(component.prototype->sharedType()),
      place_(place) {
    if (schema_->plain && schema_->size <= mostBytes &&
        schema_->alignment <= alignof(std::max_align_t)) {
        plainSize_ = schema_->size;
    }
    describe(*place.type, place.offset, root_);
}

void FieldPlan::describe(const Type& type, std::size_t offset, GraftDatum& datum) {
    datum.structSize = sizeof(datum);
    datum.kind = datumKindOf(type);
    if (type.kind != Kind::structure) {
        leaves_.push_back({&type, offset, &datum});
        return;
    }
    GraftDatum* item = items_.emplace_back(type.fields.size()).data();
    datum.items = item;
    datum.itemCount = static_cast<std::uint32_t>(type.fields.size());
    datum.itemStride = sizeof(GraftDatum);
    for (const Field& field : type.fields) {
        item->name = abiText(names_.emplace_front(field.name));
        describe(*field.type, offset + field.offset, *item++);
    }
}

const GraftDatum& FieldPlan::read(const void* component) {
    for (const auto& [type, offset, datum] : leaves_) {
        const void* const address = offsetBy(component, offset);
        if (type->kind == Kind::real) {
            datum->real =
                type->size == sizeof(float) ? load<float>(address) : load<double>(address);
        } else if (type->kind == Kind::actor) {
            datum->actor = load<GraftActor>(address);
        } else if (type->kind == Kind::boolean) {
            datum->integer = load<std::uint8_t>(address) != 0 ? 1 : 0;
        } else {
            datum->integer = static_cast<std::int64_t>(loadBits(*type, address));
        }
    }
    return root_;
}

bool FieldPlan::write(void* component, const GraftDatum& datum) const {
    return storeDatum(*place_.type, offsetBy(component, place_.offset), datum);
}

[[gnu::noinline]] const std::shared_ptr<FieldPlan>& FieldPlans::search(const Catalog& catalog,
                                                                       std::string_view component,
                                                                       std::string_view path) {
    const FieldPlan::Key key{NameFingerprint(component), NameFingerprint(path)};
    const std::size_t home = (key.component.hash() + key.path.hash()) % places;
    std::size_t place = home;
    while (plans_[place] && !plans_[place]->isFor(key, component, path)) {
        place = (place + 1) % places;
    }
    if (!plans_[place] || !plans_[place]->holdsIn(catalog)) {
        std::shared_ptr<FieldPlan> plan = FieldPlan::make(catalog, component, path);
        if (!plan) {
            return none_;
        }
        if (!plans_[place] && ++count_ > places / 2) {
            plans_.fill(nullptr);
            count_ = 1;
            place = home;
        }
        plans_[place] = std::move(plan);
    }
    latest_ = place;
    return plans_[place];
}

}  // namespace graft::host
