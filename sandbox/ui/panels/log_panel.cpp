#include "ui/panels/log_panel.hpp"

#include "ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <array>
#include <vector>

namespace graft::sandbox {

void LogPanel::draw(LogBuffer& log) {
    ImGui::SetNextItemWidth(em(16));
    ImGui::InputTextWithHint("##wanted", "Search the log", &wanted_);
    ImGui::SameLine();
    ImGui::Checkbox("Only warnings and errors", &onlyProblems_);
    ImGui::SameLine(0, em(1));
    if (ImGui::Button("Clear")) {
        log.clear();
    }
    std::vector<const LogBuffer::Entry*> shown;
    for (const LogBuffer::Entry& entry : log.entries()) {
        if ((!onlyProblems_ || entry.level != host::LogLevel::info) &&
            (entry.text.find(wanted_) != std::string::npos || entry.source == wanted_)) {
            shown.push_back(&entry);
        }
    }
    const Pane pane("lines");
    ImGui::PushFont(fontOf(Font::code));
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(shown.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            constexpr std::array colours{palette::plain, palette::warning, palette::error};
            const LogBuffer::Entry& entry = *shown[static_cast<std::size_t>(row)];
            showFitted(entry.source, palette::dim, em(6));
            ImGui::SameLine(em(6.5F));
            showFitted(entry.text, colours.at(static_cast<std::size_t>(entry.level)));
        }
    }
    ImGui::PopFont();
    followEnd();
}

}  // namespace graft::sandbox
