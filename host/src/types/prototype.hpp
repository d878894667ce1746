#pragma once

#include "types/instance.hpp"
#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <memory>
#include <optional>

namespace graft::host {

class Prototype;
using PrototypePtr = std::shared_ptr<const Prototype>;

/// A struct type together with a default value: the type's own, or an archetype's.
class Prototype {
public:
    /// With the type's own default, or with `preset` decoded over that.
    static Result<PrototypePtr> make(const TypePtr& type, const Value* preset = nullptr);

    /// For parked values. It keeps `defaults`, to compare tunable fields with when the values
    /// return, but `create` makes the type's own default.
    static PrototypePtr keepingDefaults(TypePtr type, Value defaults);

    /// Keeps the defaults of an earlier build, as far as they fit this type.
    static PrototypePtr keepingDefaults(const TypePtr& type, const Prototype& earlier);

    Prototype(TypePtr type, Value defaults, std::optional<Instance> model);

    const Type& type() const { return *type_; }
    const TypePtr& sharedType() const { return type_; }
    const Value& defaults() const { return defaults_; }

    /// Builds the default value in raw memory.
    [[nodiscard]] bool create(void* target) const {
        return copies_ ? copyValue(*type_, target, model_->data()) : constructValue(*type_, target);
    }

    /// The default value if copying its bytes is all that `create` does, or else null.
    const void* bytes() const {
        return copies_ && type_->ops.copy == nullptr ? model_->data() : nullptr;
    }

    /// Assigns the default to an existing value, which keeps its Transients and its capacity.
    [[nodiscard]] bool reset(void* target) const;

    /// A new copy of the default value.
    Result<Instance> instance() const {
        return Instance::make(type_, copies_ ? model_->data() : nullptr);
    }

private:
    TypePtr type_;
    Value defaults_;
    /// Whether `create` copies the model. If not, there is none until `reset` needs it.
    bool copies_;
    mutable std::optional<Instance> model_;
};

}  // namespace graft::host
