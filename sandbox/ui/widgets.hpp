// Small parts that all panels use. Text from plugins, scenes and tools goes through these alone: to
// Dear ImGui a "%" would be a format, and a "##" the end of a label.
#pragma once

#include "ui/theme.hpp"

#include <string>
#include <string_view>

namespace graft::sandbox {

/// A length in heights of the font.
inline float em(float count) {
    return static_cast<float>(static_cast<int>(count * ImGui::GetFontSize()));
}

/// With control characters spelled out, so that it is one line; cut short after `longest` bytes.
std::string oneLine(std::string_view text, std::size_t longest = 4000);
std::string fixed(double number, int decimals);
/// Such as "game.cpp:19", without the folder.
std::string placeOf(const std::string& file, unsigned line);

void showText(std::string_view text, ImU32 colour = palette::plain);
/// Cut short where it would not fit; all of it is then a tooltip.
void showFitted(std::string_view text, ImU32 colour = palette::plain, float width = 0);
void showWrapped(std::string_view text, ImU32 colour = palette::plain);
/// For the last item.
void showTip(std::string_view text);

/// A row to click. Its text is its id too, unless it is given another.
bool choice(std::string_view text, bool selected = false, std::string_view id = {});
/// Escape closes these.
bool beginPopup(const char* id);
bool beginChoices(const char* id, std::string_view shown);
bool buttonIf(bool enabled, const char* label, float width = 0);

/// Keeps a window scrolled to its end, if it is there already.
void followEnd();

/// While it lasts, the ids of items lie under this one.
class IdScope {
public:
    explicit IdScope(std::string_view id) {
        ImGui::PushID(static_cast<int>(std::hash<std::string_view>()(id)));
    }
    IdScope(const IdScope&) = delete;
    IdScope& operator=(const IdScope&) = delete;
    ~IdScope() { ImGui::PopID(); }
};

/// A part of a window that scrolls by itself, while this lasts.
class Pane {
public:
    explicit Pane(const char* id, ImVec2 size = {}, ImGuiWindowFlags flags = 0) {
        ImGui::BeginChild(id, size, false, flags);
    }
    Pane(const Pane&) = delete;
    Pane& operator=(const Pane&) = delete;
    ~Pane() { ImGui::EndChild(); }
};

}  // namespace graft::sandbox
