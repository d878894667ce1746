#pragma once

#include "catalog/link_scope.hpp"
#include "catalog/refusal.hpp"

#include <unordered_map>
#include <unordered_set>

namespace graft::host {

/// A struct's name means one type in all plugins, so what any of them says of its former names and
/// tunable fields counts wherever its values lie. So do the subclasses that any adds to a base.
class SharedOptions {
public:
    /// Collects what all the plugins of `scope` say of the structs that any of `wanted` has. They
    /// have to agree on all layouts. It refuses options that contradict each other.
    OptionalRefusal collect(const LinkScope& scope, const Descriptions& wanted);

    /// A copy of `type`, code included, with all options for it and for the structs in it. `type`
    /// is of a plugin that was wanted.
    TypePtr appliedTo(const TypePtr& type) const;

private:
    void addSubclassesOf(const Description& plugin);
    void applyTo(Type& type) const;

    std::unordered_set<const Description*> wanted_;
    NameIds collected_;
    /// The merged type of each struct that has options, by its name.
    std::unordered_map<std::string_view, TypePtr> options_;
    /// The subclasses of each family, by its name. Of several plugins, the first has a class.
    std::unordered_map<std::string_view, std::vector<Field>> subclasses_;
};

/// Adds the structs to which `plugin` gives an option that `other` does not. `other` may be null.
void addOptionsOnlyIn(const Description& plugin, const Description* other, NameIds& structs);

}  // namespace graft::host
