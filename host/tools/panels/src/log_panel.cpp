#include "log_panel.hpp"

#include <graft/panels/widgets.hpp>

#include <vector>

namespace graft::panels {

void LogPanel::draw(UiContext& ui, const Settings& settings) {
    ImGui::SetNextItemWidth(em(16));
    inputText("##wanted", "Search the log", wanted_);
    ImGui::SameLine();
    ImGui::Checkbox("Only warnings and errors", &onlyProblems_);
    ImGui::SameLine(0, em(1));
    if (ImGui::Button("Clear")) {
        ui.clearLog();
    }
    std::vector<const UiContext::LogLine*> shown;
    for (const UiContext::LogLine& entry : ui.log()) {
        if ((!onlyProblems_ || entry.level != "info") &&
            (entry.text.find(wanted_) != std::string::npos || entry.source == wanted_)) {
            shown.push_back(&entry);
        }
    }
    const Pane pane("lines");
    const FontScope font(settings.codeFont);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(shown.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const UiContext::LogLine& entry = *shown[static_cast<std::size_t>(row)];
            showFitted(entry.source, palette::dim, em(6));
            ImGui::SameLine(em(6.5F));
            const ImU32 ofProblem = entry.level == "error" ? palette::error : palette::warning;
            showFitted(entry.text, entry.level == "info" ? palette::plain : ofProblem);
        }
    }
    followEnd();
}

}  // namespace graft::panels
