#include "types/prototype.hpp"

#include "base/text.hpp"
#include "types/comparison.hpp"
#include "types/decoder.hpp"
#include "types/encode.hpp"
#include "types/field_mapping.hpp"

namespace graft::host {

Prototype::Prototype(TypePtr type, Value defaults, std::optional<Instance> model)
    : type_(std::move(type)),
      defaults_(std::move(defaults)),
      copies_(model.has_value()),
      model_(std::move(model)) {}

bool Prototype::reset(void* target) const {
    if (!model_) {
        Result<Instance> made = Instance::make(type_);
        if (!made) {
            return false;
        }
        model_.emplace(std::move(*made));
    }
    return assignValue(*type_, target, model_->data());
}

Result<PrototypePtr> Prototype::make(const TypePtr& type, const Value* preset) {
    Result<Instance> model = Instance::make(type);
    if (!model) {
        return model.error();
    }
    if (preset != nullptr) {
        const Status status =
            Decoder({.migrating = true}).decode(*type, model->data(), *preset, type->name);
        if (!status) {
            return status.error();
        }
    }
    Result<Value> defaults = encode(*type, model->data());
    if (!defaults) {
        return within(defaults.error(), "the default of ", type->name, ": ");
    }
    // Copying plain bytes beats a call into the plugin. Other types are best made by their own
    // code.
    const bool keepModel = type->plain || preset != nullptr;
    return std::make_shared<const Prototype>(
        type, std::move(*defaults), keepModel ? std::optional(std::move(*model)) : std::nullopt);
}

PrototypePtr Prototype::keepingDefaults(TypePtr type, Value defaults) {
    return std::make_shared<const Prototype>(std::move(type), std::move(defaults), std::nullopt);
}

PrototypePtr Prototype::keepingDefaults(const TypePtr& type, const Prototype& earlier) {
    if (type->kind == Kind::boxed || sameLayout(*type, earlier.type())) {
        return keepingDefaults(type, earlier.defaults());
    }
    const Result<Instance> model = Instance::make(type);
    for (const Field& field : type->fields) {
        const Field* source = sourceOf(field, *type, earlier.type());
        const Value* old = source != nullptr ? earlier.defaults().find(source->name) : nullptr;
        if (model && old != nullptr && field.type->kind != Kind::transient) {
            // What does not fit leaves the type's own default.
            (void)Decoder({.migrating = true})
                .decode(*field.type, offsetBy(model->data(), field.offset), *old, field.name);
        }
    }
    const Result<Value> defaults = model ? encode(*type, model->data()) : model.error();
    return keepingDefaults(type, defaults ? *defaults : type->defaults);
}

}  // namespace graft::host
