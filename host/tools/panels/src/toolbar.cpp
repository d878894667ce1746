#include "toolbar.hpp"

#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

bool isEnabled(const UiContext::GameStatus& game, Control control) {
    if (control == Control::saveScene) {
        return !game.isPlay && game.hasUnsavedEdits;
    }
    // Edit has no frames, unless it is a World that is played itself.
    return isTrue(game.all, control == Control::playOrStop ? "canPlay" : "hasFrames");
}

void showMode(const UiContext::GameStatus& game) {
    const float start = ImGui::GetCursorPosX();
    if (!game.isThere) {
        showText("No game", palette::error);
    } else if (!game.isHeld) {
        showText(game.isReplaying ? "Replaying" : "Playing", palette::good);
    } else if (game.isPlay || !isTrue(game.all, "canPlay")) {
        showText("Paused", palette::warning);
    } else {
        showText("Editing", palette::accent);
    }
    ImGui::SameLine(start + std::max(em(4.8F), ImGui::CalcTextSize("Replaying").x));
}

}  // namespace

void pressControl(UiContext& ui, Control control) {
    const UiContext::GameStatus& game = ui.game();
    if (!isEnabled(game, control)) {
        return;
    }
    switch (control) {
        case Control::playOrStop:
            return ui.queue({game.isPlay ? "stop" : "play"});
        case Control::holdOrResume:
            return ui.queue({"hold", formatBool(!game.isHeld)});
        case Control::step:
            ui.queue({"hold", "true"});
            return ui.queue({"step"});
        case Control::saveScene:
            return ui.queue({"savescene"});
    }
}

void Toolbar::draw(UiContext& ui, const Settings& settings) {
    const UiContext::GameStatus& game = ui.game();
    const auto button = [&](Control control, const char* label, float width, const char* tip) {
        if (buttonIf(isEnabled(game, control), label, em(width))) {
            pressControl(ui, control);
        }
        ui.mark(label);
        const std::string& key = settings.keys.at(static_cast<std::size_t>(control));
        showTip(tip + (key.empty() ? "" : " (" + key + ")"));
        ImGui::SameLine();
    };
    button(Control::playOrStop, game.isPlay ? "Stop" : "Play", 3.6F,
           game.isPlay ? "Go back to the scene as it was" : "Start the game anew, with the edits");
    const char* const going = game.isReplaying ? "Replay" : "Resume";
    button(Control::holdOrResume,
           game.isHeld && isEnabled(game, Control::holdOrResume) ? going : "Pause", 4.6F,
           game.isReplaying ? "A replay has the input of the first time, until new input takes over"
                            : "Hold the game, or let it go on");
    button(Control::step, "Step", 3.4F, "Run one frame");
    button(Control::saveScene, "Save scene", 6,
           game.isPlay ? "Edits in Play end with it. Stop to edit the scene"
                       : "Write the edits into the scene's file");
    showMode(game);
    drawHistory(ui);
}

void Toolbar::endFrame(UiContext& ui) {
    if (wantsFrame_ && !ui.isBusy()) {
        wantsFrame_ = false;
        goToFrame(ui, requested_);
    }
}

void Toolbar::drawHistory(UiContext& ui) {
    const UiContext::GameStatus& history = ui.game();
    const std::uint64_t now = history.frame;
    const bool isKept = history.newest > history.oldest;
    std::uint64_t frame = wantsFrame_ ? requested_ : now;
    ImGui::BeginDisabled(!isKept);
    // With one frame to choose from, the handle would fill the bar.
    ImGui::PushStyleColor(ImGuiCol_SliderGrab,
                          isKept ? ImGui::GetColorU32(ImGuiCol_SliderGrab) : 0);
    ImGui::SetNextItemWidth(-em(12));
    const bool moved = ImGui::SliderScalar("##history", ImGuiDataType_U64, &frame, &history.oldest,
                                           &history.newest, "", ImGuiSliderFlags_NoInput);
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
    ui.mark("history");
    const float left = ImGui::GetItemRectMin().x;
    const float right = ImGui::GetItemRectMax().x;
    showTip(isKept ? "History: frames " + std::to_string(history.oldest) + " to " +
                         std::to_string(history.newest)
                   : "There is no history to go back through");
    if (ImGui::IsItemActivated()) {
        requested_ = now;
        ui.queue({"hold", "true"});
    }
    // Asked once, so that a frame which cannot be reached is not tried again and again.
    wantsFrame_ = (moved && std::exchange(requested_, frame) != frame) || wantsFrame_;
    ImGui::SameLine();
    showFitted(
        "frame " + std::to_string(now) + "   " + fixed(numberOf(history.all, "time"), 1) + " s",
        palette::dim);
    past_.draw(ui, left, right);
}

}  // namespace graft::panels
