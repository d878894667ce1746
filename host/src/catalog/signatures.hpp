#pragma once

#include "catalog/description.hpp"

#include <string>
#include <string_view>

namespace graft::host {

/// How two tables of a service differ in the members that both have. It is empty if they agree.
std::string signatureDifference(const ServiceSignature& one, const ServiceSignature& other);

/// The table that the plugin offers under that name, or else one that it calls. Null if it has
/// none.
const ServiceSignature* findSignature(const Description& plugin, std::string_view service);

}  // namespace graft::host
