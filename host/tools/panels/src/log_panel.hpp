#pragma once

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

#include <string>

namespace graft::panels {

class LogPanel {
public:
    void draw(UiContext& ui, const Settings& settings);

private:
    std::string wanted_;
    bool onlyProblems_ = false;
};

}  // namespace graft::panels
