#pragma once

#include "desk.hpp"

namespace graft::sandbox {

/// The plugins with their states, their faults, and the last reload's report.
class PluginsPanel {
public:
    void draw(Desk& desk);

private:
    std::string wanted_;
};

}  // namespace graft::sandbox
