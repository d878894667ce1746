#pragma once

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// The plugins with their states, their faults, and the last reload's report.
class PluginsPanel {
public:
    void draw(UiContext& ui, const Settings& settings);

private:
    std::string wanted_;
};

}  // namespace graft::panels
