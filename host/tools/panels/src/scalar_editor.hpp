#pragma once

#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// The control for a value that has no parts. What is typed counts once the control is left, so
/// that half a number is never written.
class ScalarEditor {
public:
    /// What is said of the field that a number lies in.
    struct Notes {
        std::optional<host::Schema::Range> range;
        std::string_view unit;
    };
    Notes notes;
    /// The values that are drawn lack the latest edits, as those of a game in another process may.
    bool isBehind = false;

    /// True if it has changed the value.
    bool draw(UiContext& ui, const host::Schema& schema, host::Value& value);

private:
    template <class Number>
    bool dragNumber(host::Value& value, int type, float speed, const char* format);
    bool typeText(std::string text, host::Value& value);
    bool dragReal(const host::Schema& schema, host::Value& value);
    bool editText(const std::string& text, host::Value& value);
    bool commit(bool changed, host::Value next, host::Value& value);
    /// What has been typed into the next control so far, or null.
    const host::Value* typedSoFar() const;

    /// The number that is being dragged or typed, which shows all its digits.
    unsigned activeId_ = 0;
    unsigned typedInto_ = 0;
    int typedInFrame_ = 0;
    host::Value typed_;
    host::Value before_;
    /// The number that is being dragged, and its latest value.
    unsigned draggedId_ = 0;
    host::Value dragged_;
};

}  // namespace graft::panels
