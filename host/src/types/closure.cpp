#include "types/closure.hpp"

#include <graft/detail/value_ops.hpp>

namespace graft::host {
namespace {

class Copier {
public:
    explicit Copier(const std::function<void(Type&)>& edit) : edit_(&edit) {}

    std::shared_ptr<Type> copyAll(const Type& type) {
        std::shared_ptr<Type> whole = copy(type, false);
        while (!waiting_.empty()) {
            const auto [target, original] = waiting_.back();
            waiting_.pop_back();
            *target = std::move(*copy(*original, true));
            target->isReferenced = true;
        }
        return whole;
    }

private:
    std::shared_ptr<Type> copy(const Type& type, bool isWithin) {
        auto made = std::make_shared<Type>(type);
        (*edit_)(*made);
        made->isReferenced = false;
        if (Type* target = type.target ? targets_.bind(*made, isWithin) : nullptr) {
            waiting_.emplace_back(target, type.target.get());
        }
        for (std::size_t slot = 0; slot < partCount(*made); ++slot) {
            partAt(*made, slot) = copy(*partAt(*made, slot), isWithin);
        }
        return made;
    }

    const std::function<void(Type&)>* edit_;
    Targets targets_;
    std::vector<std::pair<Type*, const Type*>> waiting_;
};

void dropCode(Type& type) {
    type.pluginGuard = nullptr;
    type.migrate = nullptr;
    type.decode = nullptr;
    type.wasReached = nullptr;
    type.ops = {};
    type.container = {};
    type.isCopiedByParts = false;
    for (Field& field : type.fields) {
        field.emplace = nullptr;
        field.find = nullptr;
    }
}

}  // namespace

Type* Targets::bind(Type& reference, bool isWithin) {
    all_ = all_ ? all_ : std::make_shared<std::deque<Type>>();
    Type*& target = byName_[reference.name];
    const bool isNew = target == nullptr;
    target = isNew ? &all_->emplace_back() : target;
    reference.target = isWithin ? TypePtr(TypePtr(), target) : TypePtr(all_, target);
    return isNew ? target : nullptr;
}

std::shared_ptr<Type> copyOf(const Type& type, const std::function<void(Type&)>& edit) {
    return Copier(edit).copyAll(type);
}

std::shared_ptr<Type> withoutCode(const Type& type) {
    return copyOf(type, dropCode);
}

TypePtr parkedForm(const Type& type) {
    std::shared_ptr<Type> parked = withoutCode(type);
    if (!type.plain) {
        parked->kind = Kind::boxed;
        parked->size = sizeof(Value);
        parked->alignment = alignof(Value);
        parked->holdsTransient = false;
        parked->boundToBuild = false;
        parked->ops = {sizeof(GraftValueOps), detail::constructAt<Value>, detail::copyTo<Value>,
                       detail::moveTo<Value>, detail::assignTo<Value>,    detail::destroyAt<Value>};
    }
    return parked;
}

bool fitsWithin(const Type& type, unsigned levels, std::size_t& parts, bool isInContainer) {
    if (levels == 0 || parts == 0 || --parts == 0) {
        return false;
    }
    if (type.target && !isInContainer) {
        return fitsWithin(*type.target, levels - 1, parts);
    }
    const bool mayBeEmpty = hasAccessors(type) && type.kind != Kind::codec;
    return !anyPart(type, [&](const Type& part) {
        return !fitsWithin(part, levels - 1, parts, isInContainer || mayBeEmpty);
    });
}

}  // namespace graft::host
