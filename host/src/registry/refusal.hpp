#pragma once

#include <graft/host/result.hpp>

#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// Why a set of plugins cannot run together.
struct Refusal {
    Error error;
    /// Those whose absence might cure it, the likeliest first.
    std::vector<std::string> plugins;
    /// Those whose next builds might.
    std::vector<std::string> waitingFor{};
};

/// Empty if there is no objection.
using Objection = std::optional<Refusal>;

}  // namespace graft::host
