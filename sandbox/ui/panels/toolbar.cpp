#include "ui/panels/toolbar.hpp"

#include "ui/widgets.hpp"

#include <SDL.h>

namespace graft::sandbox {
namespace {

bool toolButton(UiContext& ui, bool enabled, const char* label, float width, SDL_Scancode key,
                const char* tip) {
    const bool pressed = buttonIf(enabled, label, em(width));
    ui.mark(label);
    showTip(tip);
    ImGui::SameLine();
    return pressed || (enabled && ImGui::IsKeyPressed(key, key == SDL_SCANCODE_F7));
}

/// A running game has the keys, and so has a text that is being typed.
void followEditKeys(UiContext& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!ui.game().isHeld() || io.WantTextInput || ImGui::IsAnyItemActive()) {
        return;
    }
    const auto isPressed = [&](SDL_Keycode key) {
        return io.KeyCtrl && ImGui::IsKeyPressed(SDL_GetScancodeFromKey(key), false);
    };
    const bool hasSelection = static_cast<bool>(ui.survey().describe(ui.selected()));
    if (isPressed(SDLK_z) || isPressed(SDLK_y)) {
        ui.queue({isPressed(SDLK_y) || io.KeyShift ? "redo" : "undo"});
    } else if (isPressed(SDLK_s) && !ui.game().isPlay()) {
        ui.queue({"savescene"});
    } else if (hasSelection && isPressed(SDLK_d)) {
        ui.queue({"clone", ui.handleOf(ui.selected())});
    } else if (hasSelection && ImGui::IsKeyPressed(SDL_SCANCODE_DELETE, false)) {
        ui.queue({"destroy", ui.handleOf(ui.selected())});
    }
}

void showMode(const Game& game) {
    const float start = ImGui::GetCursorPosX();
    if (game.isHeld()) {
        showText(game.isPlay() ? "Paused" : "Editing",
                 game.isPlay() ? palette::warning : palette::accent);
    } else {
        showText(game.isReplaying() ? "Replaying" : "Playing", palette::good);
    }
    ImGui::SameLine(start + em(4.8F));
}

}  // namespace

void Toolbar::draw(UiContext& ui) {
    const Game& game = ui.game();
    const RunOptions& options = game.options();
    // Edit has no frames, unless it is a World that is played itself.
    const bool hasFrames = game.isPlay() || options.playsEdit();
    if (toolButton(ui, !options.record, game.isPlay() ? "Stop" : "Play", 3.6F, SDL_SCANCODE_F5,
                   game.isPlay() ? "Go back to the scene as it was (F5)"
                                 : "Start the game anew, with the edits (F5)")) {
        ui.queue({game.isPlay() ? "stop" : "play"});
    }
    const char* const going = game.isReplaying() ? "Replay" : "Resume";
    if (toolButton(ui, hasFrames, game.isHeld() && hasFrames ? going : "Pause", 4.6F,
                   SDL_SCANCODE_F6,
                   game.isReplaying()
                       ? "A replay has the input of the first time, until a key takes over (F6)"
                       : "Hold the game, or let it go on (F6)")) {
        ui.queue({"hold", formatBool(!game.isHeld())});
    }
    if (toolButton(ui, hasFrames, "Step", 3.4F, SDL_SCANCODE_F7, "Run one frame (F7)")) {
        ui.queue({"hold", "true"});
        ui.queue({"step"});
    }
    if (toolButton(ui, !game.isPlay() && game.hasUnsavedEdits(), "Save scene", 6, SDL_SCANCODE_F2,
                   game.isPlay() ? "Edits in Play end with it. Stop to edit the scene"
                                 : "Write the edits into the scene's file (F2)")) {
        ui.queue({"savescene"});
    }
    followEditKeys(ui);
    showMode(game);
    drawHistory(ui);
}

void Toolbar::drawHistory(UiContext& ui) {
    const host::HistoryStatus history = ui.world().history();
    const std::uint64_t now = ui.world().frame();
    const bool isKept = history.checkpoints != 0 && history.newest > history.oldest;
    std::uint64_t frame = now;
    ImGui::BeginDisabled(!isKept);
    // With one frame to choose from, the handle would fill the bar.
    ImGui::PushStyleColor(ImGuiCol_SliderGrab,
                          isKept ? ImGui::GetColorU32(ImGuiCol_SliderGrab) : 0);
    ImGui::SetNextItemWidth(-em(11));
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
    if (moved && std::exchange(requested_, frame) != frame) {
        goToFrame(ui, frame);
    }
    ImGui::SameLine();
    showFitted("frame " + std::to_string(now) + "   " + fixed(ui.world().time(), 1) + " s",
               palette::dim);
    past_.draw(ui, left, right);
}

}  // namespace graft::sandbox
