#pragma once

#include "field_menu.hpp"
#include "scalar_editor.hpp"

#include <optional>

namespace graft::panels {

/// Rows of controls for a struct, made from its schema.
class ValueEditor {
public:
    /// The smallest part that a path reaches, with its new value.
    struct Edit {
        std::string path;
        host::Value value;
    };

    /// Whether the values are components of the selected actor, whose fields have a menu.
    explicit ValueEditor(bool hasMenus = false) : hasMenus_(hasMenus) {}

    /// `subject` is what its controls are marked under. `isBehind` is as for a ScalarEditor.
    std::optional<Edit> draw(UiContext& ui, std::string_view subject, const host::Schema& schema,
                             host::Value value, bool isBehind);

private:
    /// No path leads into an optional, a variant or a map, so those are written whole.
    struct Place {
        Place field(std::string_view name) const;
        Place element(std::size_t index) const;
        Place inside(std::string_view name) const;

        std::string path;
        bool isReachable = true;
    };

    /// These return true if the value has changed, and no Edit holds the change yet.
    bool row(std::string_view label, const host::Schema& schema, host::Value& value,
             const Place& place, bool* removed = nullptr);
    bool head(const host::Schema& schema, host::Value& value, const Place& place);
    bool body(const host::Schema& schema, host::Value& value, const Place& place);
    bool numbersInLine(const host::Schema& schema, host::Value& value, const Place& place);
    bool addEntry(const host::Schema& schema, host::Value& value, const Place& place);
    bool fieldRows(const host::Schema& schema, host::Value& value, const Place& place);
    bool elementRows(const host::Schema& schema, host::Value& value, const Place& place);
    bool report(bool changed, const host::Value& value, const Place& place);
    void mark(const Place& place, std::string_view part = {});

    bool hasMenus_;
    FieldMenu menu_;
    ScalarEditor scalars_;
    host::Value newKey_;
    // These are valid only during `draw`.
    UiContext* ui_ = nullptr;
    std::string_view subject_;
    std::optional<Edit> edit_;
};

}  // namespace graft::panels
