#pragma once

#include "value_editor.hpp"

namespace graft::panels {

/// Shows and edits the selected actor, and the World's resources.
class Inspector {
public:
    void drawActor(UiContext& ui);
    void drawResources(UiContext& ui);

private:
    void drawComponent(UiContext& ui, const std::string& handle, const host::Value& component);
    /// The fields of a component, or of a slot that is called `name`.
    void drawFields(UiContext& ui, const std::string& handle, std::string_view name,
                    std::string_view type);
    void drawAddMenu(UiContext& ui, const std::string& handle,
                     std::span<const host::Value> present);

    ValueEditor components_{true};
    ValueEditor resources_;
    std::string wanted_;
};

}  // namespace graft::panels
