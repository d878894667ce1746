#include "plot_view.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace graft::panels {
namespace {

constexpr std::size_t mostLines = 4;
using Numbers = std::array<double, mostLines>;

double numberOrNan(const host::Value& value) {
    return std::visit(
        []<class T>(const T& content) {
            if constexpr (std::is_arithmetic_v<T>) {
                return static_cast<double>(content);
            } else {
                return std::nan("");
            }
        },
        value.data());
}

/// The value itself, or its first members.
Numbers numbersIn(const host::Value& value) {
    Numbers numbers;
    numbers.fill(std::nan(""));
    numbers[0] = numberOrNan(value);
    const auto* const members = value.as<host::Value::Object>();
    for (std::size_t i = 0; members != nullptr && i < std::min(mostLines, members->size()); ++i) {
        numbers[i] = numberOrNan((*members)[i].value);
    }
    return numbers;
}

/// Where frames and numbers lie on the screen.
struct PlotScale {
    float xOf(std::uint64_t frame) const {
        const double share = (static_cast<double>(frame) - oldest) / std::max(newest - oldest, 1.0);
        return topLeft.x + static_cast<float>(share) * (bottomRight.x - topLeft.x);
    }
    float yOf(double number) const {
        const double share = highest > lowest ? (number - lowest) / (highest - lowest) : 0.5;
        return bottomRight.y - static_cast<float>(share) * (bottomRight.y - topLeft.y);
    }
    std::uint64_t frameAt(float x) const {
        const float share = std::clamp((x - topLeft.x) / (bottomRight.x - topLeft.x), 0.0F, 1.0F);
        return static_cast<std::uint64_t>(std::llround(oldest + share * (newest - oldest)));
    }

    ImVec2 topLeft;
    ImVec2 bottomRight;
    double oldest;
    double newest;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
};

void drawLines(PlotScale& scale, std::uint64_t first, std::span<const host::Value> values) {
    std::vector<Numbers> numbers;
    std::ranges::transform(values, std::back_inserter(numbers), numbersIn);
    for (const Numbers& frame : numbers) {
        for (const double number : frame) {
            scale.lowest = std::isfinite(number) ? std::min(scale.lowest, number) : scale.lowest;
            scale.highest = std::isfinite(number) ? std::max(scale.highest, number) : scale.highest;
        }
    }
    const std::array<ImU32, mostLines> colours{palette::accent, palette::good, palette::warning,
                                               palette::plain};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t i = 1; i < values.size(); ++i) {
        const float x = scale.xOf(first + i);
        bool isDrawn = false;
        for (std::size_t line = 0; line < mostLines; ++line) {
            if (std::isfinite(numbers[i - 1][line]) && std::isfinite(numbers[i][line])) {
                list.AddLine({scale.xOf(first + i - 1), scale.yOf(numbers[i - 1][line])},
                             {x, scale.yOf(numbers[i][line])}, themed(colours[line]));
                isDrawn = true;
            }
        }
        if (!isDrawn && values[i] != values[i - 1]) {
            list.AddLine({x, scale.topLeft.y}, {x, scale.bottomRight.y}, themed(palette::accent));
        }
    }
}

}  // namespace

std::optional<std::uint64_t> drawPlot(UiContext& ui, std::uint64_t first,
                                      std::span<const host::Value> values, float width) {
    const bool isClicked = ImGui::InvisibleButton("##plot", {std::max(width, 1.0F), em(4)});
    ui.mark("plot");
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const UiContext::GameStatus& history = ui.game();
    const float margin = em(0.4F);
    PlotScale scale{{low.x + margin, low.y + margin},
                    {high.x - margin, high.y - margin},
                    static_cast<double>(history.oldest),
                    static_cast<double>(history.newest)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg),
                       ImGui::GetStyle().FrameRounding);
    list.PushClipRect(low, high, true);
    drawLines(scale, first, values);
    const float now = scale.xOf(history.frame);
    list.AddLine({now, low.y}, {now, high.y}, themed(palette::dim));
    list.PopClipRect();

    const std::uint64_t pointed = scale.frameAt(ImGui::GetMousePos().x);
    if (ImGui::IsItemHovered() && pointed >= first && pointed - first < values.size()) {
        constexpr std::size_t longest = 200;
        showTip("frame " + std::to_string(pointed) + ": " +
                oneLine(host::toJson(values[pointed - first]), longest));
    }
    if (scale.lowest <= scale.highest) {
        ImGui::SameLine();
        showFitted(host::toJson(static_cast<float>(scale.lowest)) + " to " +
                       host::toJson(static_cast<float>(scale.highest)),
                   palette::dim);
    }
    return isClicked ? std::optional(pointed) : std::nullopt;
}

}  // namespace graft::panels
