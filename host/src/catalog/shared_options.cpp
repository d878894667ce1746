#include "catalog/shared_options.hpp"

#include "base/text.hpp"
#include "types/type_options.hpp"

namespace graft::host {

OptionalRefusal SharedOptions::collect(const Descriptions& plugins) {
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
    if (options_.empty()) {
        return type;
    }
    const auto found = type->kind == Kind::structure ? options_.find(type->name) : options_.end();
    // `collect` has merged this very type, so that cannot fail.
    TypePtr result = found != options_.end() ? *withOptionsOf(type, *found->second) : type;
    for (std::size_t slot = 0; slot < partCount(*type); ++slot) {
        if (TypePtr part = appliedTo(partAt(*result, slot)); part != partAt(*result, slot)) {
            const auto copy = std::make_shared<Type>(*result);
            partAt(*copy, slot) = std::move(part);
            result = copy;
        }
    }
    return result;
}

}  // namespace graft::host
