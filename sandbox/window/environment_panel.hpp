#pragma once

#include "value_editor.hpp"

namespace graft::sandbox {

/// Tries out a look through core.Environment, and keeps or drops it.
class EnvironmentPanel {
public:
    void draw(Desk& desk);

private:
    ValueEditor editor_;
};

}  // namespace graft::sandbox
