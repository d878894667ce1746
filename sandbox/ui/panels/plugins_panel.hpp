#pragma once

#include "ui/ui_context.hpp"

namespace graft::sandbox {

/// The plugins with their states, their faults, and the last reload's report.
class PluginsPanel {
public:
    void draw(UiContext& ui);

private:
    std::string wanted_;
};

}  // namespace graft::sandbox
