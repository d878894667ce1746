// Small parts that all panels use. Text from plugins, scenes and tools goes through these alone: to
// Dear ImGui a "%" would be a format, and a "##" the end of a label.
#pragma once
#include <graft/hide_macros.h>

#include <imgui.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace graft::panels {

/// As a colour of text, each follows the style: see `themed`.
namespace palette {
inline constexpr ImU32 plain = IM_COL32(222, 226, 234, 255);
inline constexpr ImU32 dim = IM_COL32(140, 148, 165, 255);
inline constexpr ImU32 accent = IM_COL32(105, 175, 255, 255);
inline constexpr ImU32 good = IM_COL32(115, 215, 140, 255);
inline constexpr ImU32 warning = IM_COL32(245, 195, 90, 255);
inline constexpr ImU32 error = IM_COL32(255, 125, 115, 255);
}  // namespace palette

/// The style's own colour for `plain` and `dim`. Under a light style the others are darker.
ImU32 themed(ImU32 colour);

#if IMGUI_VERSION_NUM >= 18970
inline constexpr ImGuiTreeNodeFlags allowsOverlap = ImGuiTreeNodeFlags_AllowOverlap;
#else
inline constexpr ImGuiTreeNodeFlags allowsOverlap = ImGuiTreeNodeFlags_AllowItemOverlap;
#endif

bool isEscapeDown();

/// A length in heights of the font.
inline float em(float count) {
    return static_cast<float>(static_cast<int>(count * ImGui::GetFontSize()));
}

/// With control characters spelled out, so that it is one line; cut short after `longest` bytes.
std::string oneLine(std::string_view text, std::size_t longest = 4000);
std::string fixed(double number, int decimals);
/// Such as "game.cpp:19", without the folder.
std::string placeOf(const std::string& file, std::uint64_t line);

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
/// A field for a text of any length. `onEvent` gets the callbacks that `flags` ask for.
bool inputText(const char* id, const char* hint, std::string& text, ImGuiInputTextFlags flags = 0,
               const std::function<void(ImGuiInputTextCallbackData&)>& onEvent = {});
bool inputLines(const char* id, std::string& text, float height);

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

/// While it lasts, text has this font. Null keeps the present font.
class FontScope {
public:
    explicit FontScope(ImFont* font);
    FontScope(const FontScope&) = delete;
    FontScope& operator=(const FontScope&) = delete;
    ~FontScope() { ImGui::PopFont(); }
};

/// A part of a window that scrolls by itself, while this lasts.
class Pane {
public:
    /// Asks for the style's padding along the edges.
    struct Padded {};

    Pane(const char* id, ImVec2 size, Padded padded);
    explicit Pane(const char* id, ImVec2 size = {}, ImGuiWindowFlags flags = 0) {
        ImGui::BeginChild(id, size, {}, flags);
    }
    Pane(const Pane&) = delete;
    Pane& operator=(const Pane&) = delete;
    ~Pane() { ImGui::EndChild(); }
};

}  // namespace graft::panels

#include <graft/restore_macros.h>
