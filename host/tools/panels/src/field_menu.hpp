#pragma once

#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// The menu of a field's name, which asks about the field's past.
class FieldMenu {
public:
    /// Call it right after the item that a right click opens it for.
    void draw(UiContext& ui, std::string_view component, const std::string& path,
              const host::Value& value);

private:
    void drawCondition(UiContext& ui, const std::string& actor, std::string_view component,
                       const std::string& path);

    int relation_ = 0;
    std::string operand_;
};

}  // namespace graft::panels
