#pragma once

#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"

#include <map>

namespace graft::host {

/// A struct's name means one type in all plugins, so what any of them says of its former names and
/// tunable fields counts wherever its values lie.
class SharedOptions {
public:
    /// The plugins have to agree on all layouts. It refuses options that contradict each other.
    OptionalRefusal collect(const Descriptions& plugins);

    /// A copy of `type`, code included, with all options for it and for the structs in it.
    TypePtr appliedTo(const TypePtr& type) const;

private:
    /// The merged type of each struct that has options, by its name.
    std::map<std::string_view, TypePtr> options_;
};

}  // namespace graft::host
