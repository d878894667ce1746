#pragma once

#include "catalog/description.hpp"
#include "catalog/refusal.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

using Descriptions = std::vector<const Description*>;

const Description* findPlugin(const Descriptions& plugins, std::string_view name);

/// Whether a required dependency may be missing, as it may when a plugin is judged alone.
enum class Absences { refused, allowed };

/// Checks the dependencies, and sorts each plugin after its dependencies. Names break ties.
OptionalRefusal sortForLoading(Descriptions& plugins, Absences absences);

/// Whether `plugin` reaches `other` through dependencies among `plugins`, which have no cycle.
bool dependsOn(const Descriptions& plugins, const Description& plugin, const Description& other);

}  // namespace graft::host
