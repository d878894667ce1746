#include "log_panel.hpp"

#include "widgets.hpp"

#include <imgui_stdlib.h>

#include <array>
#include <vector>

namespace graft::sandbox {

void LogPanel::draw(LogBook& book) {
    ImGui::SetNextItemWidth(em(16));
    ImGui::InputTextWithHint("##wanted", "Search the log", &wanted_);
    ImGui::SameLine();
    ImGui::Checkbox("Only warnings and errors", &onlyProblems_);
    ImGui::SameLine(0, em(1));
    if (ImGui::Button("Clear")) {
        book.clear();
    }
    std::vector<const LogBook::Entry*> shown;
    for (const LogBook::Entry& entry : book.entries()) {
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
            constexpr std::array colours{ink::plain, ink::warning, ink::error};
            const LogBook::Entry& entry = *shown[static_cast<std::size_t>(row)];
            showFitted(entry.source, ink::dim, em(6));
            ImGui::SameLine(em(6.5F));
            showFitted(entry.text, colours.at(static_cast<std::size_t>(entry.level)));
        }
    }
    ImGui::PopFont();
    followEnd();
}

}  // namespace graft::sandbox
