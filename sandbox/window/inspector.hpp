#pragma once

#include "value_editor.hpp"

namespace graft::sandbox {

/// Shows and edits the selected actor, and the World's resources.
class Inspector {
public:
    void drawActor(Desk& desk);
    void drawResources(Desk& desk);

private:
    void drawComponent(Desk& desk, const std::string& handle, std::string_view type);
    /// Those of a component, or of a slot that is called `name`.
    void drawFields(Desk& desk, const std::string& handle, std::string_view name,
                    std::string_view type);
    void drawAdder(Desk& desk, const std::string& handle,
                   const std::vector<std::string_view>& present);

    ValueEditor editor_;
    std::string wanted_;
};

}  // namespace graft::sandbox
