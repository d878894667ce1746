#include <graft/panels/widgets.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace graft::panels {
namespace {

auto escapeKey() {
#if IMGUI_VERSION_NUM >= 18700
    return ImGuiKey_Escape;
#else
    return ImGui::GetKeyIndex(ImGuiKey_Escape);
#endif
}

bool letEscapeClose(bool isOpen) {
    if (isOpen && ImGui::IsKeyPressed(escapeKey())) {
        ImGui::CloseCurrentPopup();
    }
    return isOpen;
}

struct EditedText {
    std::string* text;
    const std::function<void(ImGuiInputTextCallbackData&)>* onEvent;
};

int followField(ImGuiInputTextCallbackData* data) {
    const EditedText& edited = *static_cast<EditedText*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        edited.text->resize(static_cast<std::size_t>(data->BufTextLen));
        data->Buf = edited.text->data();
    } else {
        (*edited.onEvent)(*data);
    }
    return 0;
}

}  // namespace

ImU32 themed(ImU32 colour) {
    const ImVec4& text = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    if (colour == palette::plain || colour == palette::dim) {
        return ImGui::ColorConvertFloat4ToU32(
            colour == palette::plain ? text : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    }
    const float factor = text.x + text.y + text.z < 1.5F ? 0.6F : 1;
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(colour);
    return ImGui::ColorConvertFloat4ToU32(
        {parts.x * factor, parts.y * factor, parts.z * factor, parts.w});
}

bool isEscapeDown() {
    return ImGui::IsKeyDown(escapeKey());
}

FontScope::FontScope(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, font != nullptr ? font->LegacySize : 0);
#else
    ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
#endif
}

Pane::Pane(const char* id, ImVec2 size, Padded /*padded*/) {
#if IMGUI_VERSION_NUM >= 19000
    ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding);
#else
    ImGui::BeginChild(id, size, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

bool inputText(const char* id, const char* hint, std::string& text, ImGuiInputTextFlags flags,
               const std::function<void(ImGuiInputTextCallbackData&)>& onEvent) {
    EditedText edited{&text, &onEvent};
    return ImGui::InputTextWithHint(id, hint, text.data(), text.capacity() + 1,
                                    flags | ImGuiInputTextFlags_CallbackResize, followField,
                                    &edited);
}

bool inputLines(const char* id, std::string& text, float height) {
    EditedText edited{&text, nullptr};
    return ImGui::InputTextMultiline(id, text.data(), text.capacity() + 1, {0, height},
                                     ImGuiInputTextFlags_CallbackResize, followField, &edited);
}

std::string oneLine(std::string_view text, std::size_t longest) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string line;
    for (const char letter : text.substr(0, longest)) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= ' ' && code != 0x7f) {
            line += letter;
        } else if (letter == '\n' || letter == '\t') {
            line += letter == '\n' ? "\\n" : "    ";
        } else {
            line += {'\\', 'x', digits[code / 16U], digits[code % 16U]};
        }
    }
    return text.size() > longest ? line + "..." : line;
}

std::string fixed(double number, int decimals) {
    std::array<char, 64> digits{};
    const auto [end, error] = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                            std::chars_format::fixed, decimals);
    return error == std::errc() ? std::string(digits.data(), end) : "very large";
}

std::string placeOf(const std::string& file, std::uint64_t line) {
    return file.substr(file.find_last_of("/\\") + 1) + ":" + std::to_string(line);
}

void showText(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, themed(colour));
    ImGui::TextUnformatted(oneLine(text).c_str());
    ImGui::PopStyleColor();
}

void showFitted(std::string_view text, ImU32 colour, float width) {
    const std::string line = oneLine(text);
    const float room = width > 0 ? width : ImGui::GetContentRegionAvail().x;
    if (ImGui::CalcTextSize(line.c_str()).x <= room) {
        showText(text, colour);
        return;
    }
    const char* end = line.c_str();
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(),
                                    std::max(1.0F, room - ImGui::CalcTextSize("...").x), 0,
                                    line.c_str(), nullptr, &end);
    showText(std::string(line.c_str(), end) + "...", colour);
    showTip(text);
}

void showWrapped(std::string_view text, ImU32 colour) {
    ImGui::PushTextWrapPos();
    showText(text, colour);
    ImGui::PopTextWrapPos();
}

void showTip(std::string_view text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(32));
        showText(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool choice(std::string_view text, bool selected, std::string_view id) {
    const IdScope scope(id.empty() ? text : id);
    const float start = ImGui::GetCursorPosX();
    ImGui::BeginGroup();
    const bool chosen = ImGui::Selectable("##choice", selected);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start);
    showText(text);
    ImGui::EndGroup();
    return chosen;
}

bool beginPopup(const char* id) {
    return letEscapeClose(ImGui::BeginPopup(id));
}

bool beginChoices(const char* id, std::string_view shown) {
    std::string line = oneLine(shown);
    for (std::size_t at = line.find("##"); at != std::string::npos; at = line.find("##", at)) {
        line.insert(at + 1, " ");
    }
    return letEscapeClose(ImGui::BeginCombo(id, line.c_str(), ImGuiComboFlags_HeightLarge));
}

bool buttonIf(bool enabled, const char* label, float width) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    return pressed;
}

void followEnd() {
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) {
        ImGui::SetScrollHereY(1);
    }
}

}  // namespace graft::panels
