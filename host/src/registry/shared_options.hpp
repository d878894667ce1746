#pragma once

#include "registry/load_order.hpp"
#include "registry/refusal.hpp"

#include <map>

namespace graft::host {

/// A struct's name means one type in all plugins, so what any of them says of its former names and
/// tunable fields counts wherever its values lie.
class SharedOptions {
public:
    /// The plugins have to agree on all layouts. It refuses options that contradict each other.
    Objection collect(const Descriptions& plugins);

    /// The same type and code, with all options for it and for the structs in it.
    TypePtr appliedTo(const TypePtr& type) const;

private:
    /// By the name of a struct that has some.
    std::map<std::string_view, TypePtr> options_;
};

}  // namespace graft::host
