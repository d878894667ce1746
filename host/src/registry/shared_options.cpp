#include "registry/shared_options.hpp"

#include "platform/text.hpp"
#include "schema/type_options.hpp"

namespace graft::host {

Objection SharedOptions::collect(const Descriptions& plugins) {
    for (const Description* plugin : plugins) {
        for (const TypePtr& type : plugin->structs) {
            if (!hasOptions(*type)) {
                continue;
            }
            TypePtr& known = options_.emplace(type->name, type).first->second;
            const Result<TypePtr> merged = withOptionsOf(known, *type);
            if (!merged) {
                return Refusal{
                    within(merged.error(), plugin->name, " contradicts another plugin: "),
                    {plugin->name}};
            }
            known = *merged;
        }
    }
    return {};
}

TypePtr SharedOptions::appliedTo(const TypePtr& type) const {
    if (!type || options_.empty()) {
        return type;
    }
    const auto found = type->kind == Kind::structure ? options_.find(type->name) : options_.end();
    // `collect` has merged this very type, so that cannot fail.
    TypePtr result = found != options_.end() ? *withOptionsOf(type, *found->second) : type;
    const auto replace = [&](auto partOf) {
        if (TypePtr part = appliedTo(partOf(*result)); part != partOf(*result)) {
            const auto copy = std::make_shared<Type>(*result);
            partOf(*copy) = std::move(part);
            result = copy;
        }
    };
    replace([](auto& whole) -> auto& { return whole.key; });
    replace([](auto& whole) -> auto& { return whole.element; });
    for (std::size_t i = 0; i < type->fields.size(); ++i) {
        replace([i](auto& whole) -> auto& { return whole.fields[i].type; });
    }
    return result;
}

}  // namespace graft::host
