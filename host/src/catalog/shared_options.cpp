#include "catalog/shared_options.hpp"

#include "base/text.hpp"
#include "types/closure.hpp"
#include "types/comparison.hpp"
#include "types/type_options.hpp"

namespace graft::host {

OptionalRefusal SharedOptions::collect(const LinkScope& scope, const Descriptions& wanted) {
    Descriptions all = wanted;
    const auto hasFamily = [](const Description* plugin) { return !plugin->families.empty(); };
    if (subclasses_.empty() && std::ranges::any_of(wanted, hasFamily)) {
        for (const Description* plugin : scope.plugins()) {
            if (hasFamily(plugin)) {
                addSubclassesOf(*all.emplace_back(plugin));
            }
        }
    }
    NameIds missing;
    for (const Description* plugin : all) {
        if (wanted_.insert(plugin).second) {
            std::ranges::copy_if(plugin->structIds, std::inserter(missing, missing.end()),
                                 [&](GraftId id) { return !collected_.contains(id); });
        }
    }
    for (const auto& [plugin, place] : scope.findStructs(missing)) {
        const TypePtr& type = plugin->structs[place];
        if (!hasOptions(*type)) {
            continue;
        }
        TypePtr& known = options_.emplace(type->name, type).first->second;
        const Result<TypePtr> merged = known != type ? withOptionsOf(known, *type) : type;
        if (!merged) {
            return Refusal{within(merged.error(), plugin->name, " contradicts another plugin: "),
                           {plugin->name}};
        }
        known = *merged;
    }
    collected_.merge(missing);
    return {};
}

// They are sorted, so that the order of loading changes no type.
void SharedOptions::addSubclassesOf(const Description& plugin) {
    for (const TypePtr& family : plugin.families) {
        std::vector<Field>& known = subclasses_[family->name];
        for (const Field& subclass : family->fields) {
            const auto place = std::ranges::lower_bound(known, subclass.name, {}, &Field::name);
            if (place == known.end() || place->name != subclass.name) {
                known.insert(place, subclass);
            }
        }
    }
}

void SharedOptions::applyTo(Type& type) const {
    const auto found = isNamedStruct(type) ? options_.find(type.name) : options_.end();
    if (type.isFamily) {
        type.fields = subclasses_.at(type.name);
    } else if (found != options_.end()) {
        type = Type(**withOptionsOf(TypePtr(TypePtr(), &type), *found->second));
    }
}

TypePtr SharedOptions::appliedTo(const TypePtr& type) const {
    if (type->hasReference) {
        return copyOf(*type, [this](Type& part) { applyTo(part); });
    }
    if (options_.empty()) {
        return type;
    }
    const auto found = isNamedStruct(*type) ? options_.find(type->name) : options_.end();
    // `collect` has merged this very type, so that cannot fail.
    const bool gains = found != options_.end() && found->second != type;
    TypePtr result = gains ? *withOptionsOf(type, *found->second) : type;
    for (std::size_t slot = 0; slot < partCount(*type); ++slot) {
        if (TypePtr part = appliedTo(partAt(*result, slot)); part != partAt(*result, slot)) {
            const auto copy = std::make_shared<Type>(*result);
            partAt(*copy, slot) = std::move(part);
            result = copy;
        }
    }
    return result;
}

void addOptionsOnlyIn(const Description& plugin, const Description* other, NameIds& structs) {
    std::unordered_map<std::string_view, TypePtr> others;
    for (std::size_t i = 0; other != nullptr && i < other->structs.size(); ++i) {
        if (hasOptions(*other->structs[i])) {
            others.emplace(other->structs[i]->name, other->structs[i]);
        }
    }
    const auto isInOther = [&](const Type& type) {
        const auto found = others.find(type.name);
        if (found == others.end() || !agreeInLayout(*found->second, type)) {
            return false;
        }
        const Result<TypePtr> merged = withOptionsOf(found->second, type);
        return merged && *merged == found->second;
    };
    for (std::size_t i = 0; i < plugin.structs.size(); ++i) {
        if (hasOptions(*plugin.structs[i]) && !isInOther(*plugin.structs[i])) {
            structs.insert(plugin.structIds[i]);
        }
    }
}

}  // namespace graft::host
