#include "ui/panels/profile_panel.hpp"

#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace graft::sandbox {
namespace {

std::string milliseconds(double seconds) {
    return fixed(1e3 * seconds, seconds < 0.01 ? 3 : 1);
}

void drawPlot(const std::deque<float>& kept) {
    std::vector<float> times(kept.size());
    std::ranges::transform(kept, times.begin(), [](float seconds) { return 1e3F * seconds; });
    const float longest = times.empty() ? 0 : *std::ranges::max_element(times);
    const float mean = std::accumulate(times.begin(), times.end(), 0.0F) /
                       static_cast<float>(std::max<std::size_t>(times.size(), 1));
    showFitted("Frame " + fixed(mean, 2) + " ms, at most " + fixed(longest, 2));
    ImGui::PlotLines(
        "##frames", times.data(), static_cast<int>(times.size()), 0, nullptr, 0,
        std::max(longest, 1e-3F),
        {ImGui::GetContentRegionAvail().x,
         std::max(em(2), ImGui::GetContentRegionAvail().y - ImGui::GetFrameHeightWithSpacing())});
}

void drawCosts(const char* title, const std::vector<Costs::Line>& lines, double frameSeconds,
               float width) {
    ImGui::SameLine(0, em(0.8F));
    if (!ImGui::BeginTable(title, 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX,
                           {width, 0})) {
        return;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("ms", ImGuiTableColumnFlags_WidthFixed, em(2.8F));
    ImGui::TableHeadersRow();
    for (const Costs::Line& line : lines) {
        ImGui::TableNextColumn();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const auto share = static_cast<float>(std::min(1.0, line.seconds / frameSeconds));
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner,
            {corner.x + share * ImGui::GetContentRegionAvail().x,
             corner.y + ImGui::GetTextLineHeight()},
            IM_COL32(62, 104, 165, 130));
        showFitted(line.name);
        ImGui::TableNextColumn();
        showText(milliseconds(line.seconds));
    }
    ImGui::EndTable();
}

}  // namespace

void ProfilePanel::draw(UiContext& ui, double drawSeconds) {
    constexpr double secondsBetween = 0.5;
    Costs& costs = ui.game().tools().costs;
    wasDrawn_ = true;
    if (costs.detail() == Costs::Detail::off) {
        ui.queue({"profile", "true"});
        hasBegun_ = true;
    } else if (summary_.frames == 0 || ImGui::GetTime() > takenAt_ + secondsBetween) {
        // While the game is held, the last figures stay.
        if (Costs::Summary next = costs.take(); next.frames != 0) {
            summary_ = std::move(next);
            takenAt_ = ImGui::GetTime();
        }
    }
    bool perActor = costs.detail() == Costs::Detail::actors;
    const float width = std::floor(ImGui::GetContentRegionAvail().x / 4.7F - em(0.8F));
    const float wide = std::floor(1.5F * width);
    {
        const Pane pane("plot",
                        {ImGui::GetContentRegionAvail().x - 2 * width - wide - 3 * em(0.8F), 0});
        drawPlot(ui.game().frameSeconds());
        if (bool wanted = perActor; ImGui::Checkbox("Per actor", &wanted)) {
            wanted ? ui.queue({"profile", "true", "actors"}) : ui.queue({"profile", "true"});
        }
        ui.mark("per actor");
        showTip("Calls each hook for one actor at a time, which is much slower");
        ImGui::SameLine(0, em(0.8F));
        showFitted("Window " + fixed(1e3 * drawSeconds, 1) + " ms", palette::dim);
    }
    drawCosts("Phase", summary_.phases, summary_.frameSeconds, width);
    drawCosts(perActor ? "Actor" : "Plugin", perActor ? summary_.actors : summary_.plugins,
              summary_.frameSeconds, width);
    drawCosts("Component or system", summary_.components, summary_.frameSeconds, wide);
}

void ProfilePanel::endFrame(UiContext& ui) {
    if (!std::exchange(wasDrawn_, false) && std::exchange(hasBegun_, false)) {
        ui.queue({"profile", "false"});
    }
}

}  // namespace graft::sandbox
