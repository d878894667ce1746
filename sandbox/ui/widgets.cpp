#include "ui/widgets.hpp"

#include <array>
#include <charconv>

namespace graft::sandbox {
namespace {

bool letEscapeClose(bool isOpen) {
    if (isOpen && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) {
        ImGui::CloseCurrentPopup();
    }
    return isOpen;
}

}  // namespace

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
    return text.size() > longest ? line + "…" : line;
}

std::string fixed(double number, int decimals) {
    std::array<char, 64> digits{};
    const auto [end, error] = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                            std::chars_format::fixed, decimals);
    return error == std::errc() ? std::string(digits.data(), end) : "very large";
}

std::string placeOf(const std::string& file, unsigned line) {
    return file.substr(file.rfind('/') + 1) + ":" + std::to_string(line);
}

void showText(std::string_view text, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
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
                                    std::max(1.0F, room - ImGui::CalcTextSize("…").x), 0,
                                    line.c_str(), nullptr, &end);
    showText(std::string(line.c_str(), end) + "…", colour);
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

}  // namespace graft::sandbox
