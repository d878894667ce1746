#include "past_panel.hpp"

#include "plot_view.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

std::string_view firstWordOf(std::string_view line) {
    return line.substr(0, line.find(' '));
}

void offerFrame(UiContext& ui, std::uint64_t frame, const std::string& text) {
    const IdScope scope(text);
    if (ImGui::Button(("Frame " + std::to_string(frame)).c_str())) {
        goToFrame(ui, frame);
    }
    ui.mark("past frame");
    ImGui::SameLine();
    showFitted(oneLine(text));
}

std::string describeChange(const host::Value& change) {
    const std::string type = textOf(change, "type");
    const std::string actor = textOf(change, "actor");
    const std::string plugin = textOf(change, "plugin");
    return host::toJson(memberOrNull(change, "before")) + " became " +
           host::toJson(memberOrNull(change, "after")) + " in " +
           (type.empty() ? "" : type + "::") + textOf(change, "hook") +
           (actor.empty() ? "" : " of " + actor) + (plugin.empty() ? "" : ", plugin " + plugin);
}

void drawImpact(UiContext& ui, std::span<const host::Value> fields) {
    constexpr std::size_t mostInView = 4;
    const auto rows = static_cast<float>(std::clamp<std::size_t>(fields.size(), 1, mostInView));
    const Pane pane("##impact", {0, rows * ImGui::GetFrameHeightWithSpacing()});
    if (fields.empty()) {
        showText("It would have changed nothing", palette::dim);
    }
    for (const host::Value& field : fields) {
        const std::uint64_t actors = countOf(field, "actors");
        offerFrame(ui, countOf(field, "frame"),
                   textOf(field, "type") + " " + textOf(field, "field") +
                       (actors == 0   ? ""
                        : actors == 1 ? " in 1 actor"
                                      : " in " + std::to_string(actors) + " actors"));
    }
}

void drawAnswer(UiContext& ui, std::string_view command, const host::Value& answer) {
    if (command == "impact") {
        drawImpact(ui, elementsOf(answer));
    } else if (answer.isNull()) {
        showText(
            command == "who" ? "It did not change in the history" : "In no frame of the history",
            palette::dim);
    } else if (command == "who") {
        offerFrame(ui, countOf(answer, "frame"), describeChange(answer));
    } else {
        offerFrame(ui, countOf(answer), "is the first in which that held");
    }
}

}  // namespace

void goToFrame(UiContext& ui, std::uint64_t frame) {
    if (!ui.game().isHeld) {
        ui.queue({"hold", "true"});
    }
    ui.queue({"seek", std::to_string(frame)});
}

void PastPanel::follow(const UiContext& ui) {
    const std::size_t fresh =
        std::min(ui.exchanges().size(),
                 ui.countExchanges() - std::exchange(exchangesSeen_, ui.countExchanges()));
    for (std::size_t i = ui.exchanges().size() - fresh; i < ui.exchanges().size(); ++i) {
        const std::string_view command = firstWordOf(ui.exchanges()[i].line);
        if (command == "who" || command == "plot" || command == "when" || command == "impact") {
            shown_ = ui.exchanges()[i];
        } else if (command == "play" || command == "stop" || command == "open") {
            shown_.reset();
        }
    }
}

void PastPanel::draw(UiContext& ui, float left, float right) {
    follow(ui);
    if (!shown_) {
        return;
    }
    const bool closes = ImGui::Button("×##past", {ImGui::GetFrameHeight(), 0});
    ui.mark("past close");
    ImGui::SameLine();
    showFitted(oneLine(shown_->line), palette::dim,
               left - ImGui::GetCursorScreenPos().x - em(0.5F));
    ImGui::SameLine();
    ImGui::SetCursorScreenPos({left, ImGui::GetCursorScreenPos().y});
    const std::string_view command = firstWordOf(shown_->line);
    if (!shown_->reply) {
        showFitted(oneLine(shown_->reply.error().message), palette::error);
    } else if (command == "plot") {
        const host::Value& plot = *shown_->reply;
        if (const std::optional<std::uint64_t> clicked =
                drawPlot(ui, countOf(plot, "first"), elementsOf(plot, "values"), right - left)) {
            goToFrame(ui, *clicked);
        }
    } else {
        drawAnswer(ui, command, *shown_->reply);
    }
    if (closes) {
        shown_.reset();
    }
}

}  // namespace graft::panels
