#pragma once

#include <graft/host/result.hpp>

#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// Why a set of plugins cannot run together.
struct Refusal {
    Error error;
    /// The plugins whose removal might solve it, the likeliest first.
    std::vector<std::string> plugins;
    /// The plugins whose next builds might solve it.
    std::vector<std::string> waitingFor{};
};

/// Empty if the plugins are accepted.
using OptionalRefusal = std::optional<Refusal>;

}  // namespace graft::host
