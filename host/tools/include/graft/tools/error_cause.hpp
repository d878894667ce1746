#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>

namespace graft::tools {

/// The system's words at the end of an error such as "cannot open a.json: Permission denied".
inline std::string causeOf(const host::Error& error) {
    const std::size_t colon = error.message.rfind(": ");
    return error.message.substr(colon != std::string::npos ? colon + 2 : 0);
}

}  // namespace graft::tools

#include <graft/restore_macros.h>
