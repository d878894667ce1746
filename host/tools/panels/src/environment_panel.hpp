#pragma once

#include "value_editor.hpp"

namespace graft::panels {

/// Tries out a look through core.Environment, and keeps or drops it.
class EnvironmentPanel {
public:
    void draw(UiContext& ui);

private:
    ValueEditor editor_;
};

}  // namespace graft::panels
