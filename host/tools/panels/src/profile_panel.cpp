#include "profile_panel.hpp"

#include <graft/panels/widgets.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace graft::panels {
namespace {

std::string milliseconds(double seconds) {
    return fixed(1e3 * seconds, seconds < 0.01 ? 3 : 1);
}

void drawFrameTimes(std::span<const host::Value> kept) {
    std::vector<float> times(kept.size());
    std::ranges::transform(kept, times.begin(), [](const host::Value& seconds) {
        return static_cast<float>(1e3 * tools::asNumber(seconds).value_or(0));
    });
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

void drawCosts(const char* title, const host::Value& costs, std::string_view key, float width) {
    ImGui::SameLine(0, em(0.8F));
    if (!ImGui::BeginTable(title, 2, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX,
                           {width, 0})) {
        return;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("ms", ImGuiTableColumnFlags_WidthFixed, em(2.8F));
    ImGui::TableHeadersRow();
    static const host::Value::Object none;
    const auto* lines = memberOrNull(costs, key).as<host::Value::Object>();
    for (const host::Value::Member& line : lines != nullptr ? *lines : none) {
        const double seconds = tools::asNumber(line.value).value_or(0);
        ImGui::TableNextColumn();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const auto share = static_cast<float>(std::min(1.0, seconds / numberOf(costs, "seconds")));
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner,
            {corner.x + share * ImGui::GetContentRegionAvail().x,
             corner.y + ImGui::GetTextLineHeight()},
            IM_COL32(62, 104, 165, 130));
        showFitted(line.name);
        ImGui::TableNextColumn();
        showText(milliseconds(seconds));
    }
    ImGui::EndTable();
}

}  // namespace

void ProfilePanel::draw(UiContext& ui, const Settings& settings) {
    constexpr double secondsBetween = 0.5;
    const std::string detail = textOf(ui.game().all, "profile");
    wasDrawn_ = true;
    if (detail == "off" && !ui.isBusy() && !ui.isBehind("status")) {
        ui.queue({"profile", "true"});
        hasBegun_ = true;
    } else if ((detail == "on" || detail == "actors") &&
               (costs_.isNull() || ImGui::GetTime() > takenAt_ + secondsBetween) &&
               !std::exchange(awaitsCosts_, true)) {
        ui.request("costs", [this, now = ImGui::GetTime()](Reply reply) {
            awaitsCosts_ = false;
            // While the game is held, the last figures stay.
            if (reply && countOf(*reply, "frames") != 0) {
                costs_ = std::move(*reply);
                takenAt_ = now;
            }
        });
    }

    const bool perActor = detail == "actors";
    const float width = std::floor(ImGui::GetContentRegionAvail().x / 4.7F - em(0.8F));
    const float wide = std::floor(1.5F * width);
    {
        const Pane pane("plot",
                        {ImGui::GetContentRegionAvail().x - 2 * width - wide - 3 * em(0.8F), 0});
        drawFrameTimes(elementsOf(ui.valueOf("frametimes")));
        if (bool wanted = perActor; ImGui::Checkbox("Per actor", &wanted)) {
            wanted ? ui.queue({"profile", "true", "actors"}) : ui.queue({"profile", "true"});
        }
        ui.mark("per actor");
        showTip("Calls each hook for one actor at a time, which is much slower");
        if (settings.drawSeconds) {
            ImGui::SameLine(0, em(0.8F));
            showFitted("Window " + fixed(1e3 * *settings.drawSeconds, 1) + " ms", palette::dim);
        }
    }
    drawCosts("Phase", costs_, "phases", width);
    drawCosts(perActor ? "Actor" : "Plugin", costs_, perActor ? "actors" : "plugins", width);
    drawCosts("Component or system", costs_, "components", wide);
}

void ProfilePanel::endFrame(UiContext& ui) {
    if (!std::exchange(wasDrawn_, false) && std::exchange(hasBegun_, false)) {
        ui.queue({"profile", "false"});
    }
}

}  // namespace graft::panels
