// Where the panels are, and what one turn of the window does.
#include "ui/window.hpp"

#include "ui/backend/game_input.hpp"
#include "ui/backend/screen.hpp"
#include "ui/media/media.hpp"
#include "ui/panels/actor_list.hpp"
#include "ui/panels/build_panel.hpp"
#include "ui/panels/console_panel.hpp"
#include "ui/panels/environment_panel.hpp"
#include "ui/panels/inspector.hpp"
#include "ui/panels/log_panel.hpp"
#include "ui/panels/notices.hpp"
#include "ui/panels/plugins_panel.hpp"
#include "ui/panels/profile_panel.hpp"
#include "ui/panels/toolbar.hpp"
#include "ui/viewport/viewport.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

namespace graft::sandbox {
namespace {

constexpr auto panelNames = std::to_array<std::string_view>(
    {"Inspector", "Resources", "Environment", "Log", "Console", "Plugins", "Build", "Profile"});

/// A bar between two panes, which drags `extent`. That is in heights of the font.
void splitter(const char* id, ImVec2 size, float direction, float& extent) {
    const bool isUpright = size.x < size.y;
    ImGui::InvisibleButton(id, size);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(isUpright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    }
    if (ImGui::IsItemActive()) {
        const ImVec2 moved = ImGui::GetIO().MouseDelta;
        extent += direction * (isUpright ? moved.x : moved.y) / ImGui::GetFontSize();
    }
}

class Window final : public Display {
public:
    Window(Game& game, LogBuffer& log) : game_(&game), logBuffer_(&log), ui_(game) {}

    host::Status open(Placement placement) {
        // With nothing in the viewport, the inspector is where a change is seen.
        if (const auto actors = ui_.survey().search(); !actors.empty() && !canDraw(ui_)) {
            ui_.select(actors.front());
        }
        return screen_.open(game_->options().window, placement);
    }

    bool refresh() override {
        media_.soundtrack().update();
        takeEvents();
        draw();
        screen_.present();
        ui_.runQueued();
        input_.point(viewport_.pointer());
        if (game_->isHeld()) {
            input_.forgetTaps();
        }
        return !isClosing_ || (game_->hasUnsavedEdits() && !discardsEdits_);
    }

    void feedInput() override {
        input_.feed(*game_);
        media_.soundtrack().beforeFrame();
    }

    host::Status screenshot(const std::filesystem::path& file) override {
        drawUntilStable();
        media_.reserveImages();
        const host::Status status = game_->world().checkOutput(file, host::FileUse::screenshot);
        return status ? screen_.capture(file) : status;
    }

    void select(GraftActor actor) override { ui_.select(actor); }

    host::Status show(std::string_view panel) override {
        const auto found = std::ranges::find_if(panelNames, [&](std::string_view name) {
            return std::ranges::equal(name, panel, {}, SDL_tolower, SDL_tolower);
        });
        if (found == panelNames.end()) {
            return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                               "the panels are inspector, resources, environment, log, console, "
                               "plugins, build and profile"};
        }
        raised_ = *found;
        drawUntilStable();
        return {};
    }

    host::Value describe() override {
        if (!screen_.isVisible() || ImGui::GetFrameCount() == 0) {
            drawUntilStable();
        }
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        return host::Value::Object{{"width", std::lround(size.x * screen_.density())},
                                   {"height", std::lround(size.y * screen_.density())},
                                   {"draws", ImGui::GetFrameCount()},
                                   {"drawSeconds", drawSeconds_},
                                   {"selected", host::Value::Handle{ui_.selected()}},
                                   {"listed", actors_.countShown()},
                                   {"view", viewport_.describe()},
                                   {"media", media_.describe()},
                                   {"notices", notices_.describe()},
                                   {"controls", ui_.marks(screen_.density())}};
    }

private:
    /// Dear ImGui sees only the state that a frame begins with, so a frame takes one key or button.
    void takeEvents() {
        bool isEdge = false;
        for (SDL_Event event; !isEdge && SDL_PollEvent(&event) != 0;) {
            screen_.handleEvent(event);
            isClosing_ = isClosing_ || event.type == SDL_QUIT;
            const bool isButton =
                event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
            const bool isKey =
                (event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_KEYUP;
            const bool withControl = ImGui::GetIO().KeyCtrl;
            const ImVec2 place = isButton ? ImVec2(static_cast<float>(event.button.x),
                                                   static_cast<float>(event.button.y))
                                          : ImGui::GetIO().MousePos;
            const bool typing = ImGui::GetIO().WantTextInput;
            input_.handleEvent(event, !typing, viewport_.givesGameClickAt(place, ui_, withControl));
            // Letters come as text, and a game's keys must not queue up.
            const SDL_Scancode key = isKey ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
            const bool isFunction =
                key == SDL_SCANCODE_ESCAPE || (key >= SDL_SCANCODE_F1 && key <= SDL_SCANCODE_F12);
            isEdge =
                isButton || isFunction ||
                (isKey && (typing || game_->isHeld()) && (key > SDL_SCANCODE_0 || withControl));
        }
    }

    /// A layout takes a few frames to come to rest.
    void drawUntilStable() {
        for (int frame = 0; frame < 3; ++frame) {
            ui_.runQueued();
            draw();
        }
    }

    void draw() {
        const auto start = std::chrono::steady_clock::now();
        screen_.beginFrame();
        media_.beginDrawing();
        ui_.forgetMarks();
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("##all", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoScrollWithMouse |
                         ImGuiWindowFlags_NoBringToFrontOnFocus);
        toolbar_.draw(ui_);
        drawPanes();
        drawQuitDialog();
        ImGui::End();
        profile_.endFrame(ui_);
        raised_ = {};
        screen_.endFrame();
        drawSeconds_ =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void drawPanes() {
        constexpr ImGuiWindowFlags padded = ImGuiWindowFlags_AlwaysUseWindowPadding;
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float bar = em(0.3F);
        const float unit = ImGui::GetFontSize();
        left_ = std::clamp(left_, 8.0F, std::max(8.0F, room.x / unit * 0.3F));
        right_ = std::clamp(right_, 16.0F, std::max(16.0F, room.x / unit * 0.45F));
        bottom_ = std::clamp(bottom_ != 0 ? bottom_ : room.y / unit * 0.3F, 6.0F,
                             std::max(6.0F, room.y / unit * 0.7F));
        const ImVec2 upper{room.x - em(right_) - bar, std::max(1.0F, room.y - em(bottom_) - bar)};

        ImGui::BeginGroup();
        {
            const Pane pane("actors", {em(left_), upper.y}, padded);
            actors_.draw(ui_);
        }
        ImGui::SameLine(0, 0);
        splitter("##left", {bar, upper.y}, 1, left_);
        ImGui::SameLine(0, 0);
        {
            const Pane pane("viewport", {upper.x - em(left_) - bar, upper.y},
                            ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
            viewport_.draw(ui_, media_);
            notices_.draw(ui_, *logBuffer_);
        }
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
        splitter("##bottom", {upper.x, bar}, -1, bottom_);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
        drawTabs("lower", {upper.x, 0}, 3,
                 {[&] { log_.draw(*logBuffer_); }, [&] { console_.draw(ui_); },
                  [&] { plugins_.draw(ui_); }, [&] { drawBuildPanel(ui_); },
                  [&] { profile_.draw(ui_, drawSeconds_); }});
        ImGui::EndGroup();
        ImGui::SameLine(0, 0);
        splitter("##right", {bar, room.y}, -1, right_);
        ImGui::SameLine(0, 0);
        drawTabs("side", {}, 0,
                 {[&] { inspector_.drawActor(ui_); }, [&] { inspector_.drawResources(ui_); },
                  [&] { environment_.draw(ui_); }});
    }

    /// Their names are those of `panelNames` from `first` on.
    void drawTabs(const char* id, ImVec2 size, std::size_t first,
                  std::initializer_list<std::function<void()>> panels) {
        const Pane pane(id, size, ImGuiWindowFlags_AlwaysUseWindowPadding);
        if (!ImGui::BeginTabBar("##tabs")) {
            return;
        }
        for (const std::function<void()>& panel : panels) {
            const std::string_view name = panelNames.at(first++);
            const bool isOpen = ImGui::BeginTabItem(
                name.data(), nullptr, name == raised_ ? ImGuiTabItemFlags_SetSelected : 0);
            ui_.mark(name);
            if (isOpen) {
                panel();
                ImGui::EndTabItem();
            }
        }
        ImGui::EndTabBar();
    }

    void drawQuitDialog() {
        constexpr const char* title = "Unsaved edits";
        if (isClosing_ && game_->hasUnsavedEdits() && !ImGui::IsPopupOpen(title)) {
            ImGui::OpenPopup(title);
        }
        if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
            return;
        }
        showText("The scene has edits that are not saved.");
        ImGui::Spacing();
        if (ImGui::Button("Save and quit")) {
            if (game_->isPlay()) {
                ui_.queue({"stop"});
            }
            ui_.queue({"savescene"});
        }
        ui_.mark("save and quit");
        ImGui::SameLine();
        discardsEdits_ = ImGui::Button("Quit without saving");
        ui_.mark("quit without saving");
        ImGui::SameLine();
        if (ImGui::Button("Cancel")) {
            isClosing_ = false;
            ImGui::CloseCurrentPopup();
        }
        ui_.mark("cancel");
        ImGui::EndPopup();
    }

    Game* game_;
    LogBuffer* logBuffer_;
    Screen screen_;
    Media media_{*game_, screen_};
    UiContext ui_;
    GameInput input_;

    Toolbar toolbar_;
    ActorList actors_;
    Viewport viewport_;
    Notices notices_;
    Inspector inspector_;
    EnvironmentPanel environment_;
    LogPanel log_;
    ConsolePanel console_;
    PluginsPanel plugins_;
    ProfilePanel profile_;

    /// The sizes of the outer panes, in heights of the font.
    float left_ = 14;
    float right_ = 24;
    float bottom_ = 0;
    std::string_view raised_;
    double drawSeconds_ = 0;
    bool isClosing_ = false;
    bool discardsEdits_ = false;
};

}  // namespace

host::Result<std::unique_ptr<Display>> openWindow(Game& game, LogBuffer& log, Placement placement) {
    auto window = std::make_unique<Window>(game, log);
    if (const host::Status status = window->open(placement); !status) {
        return status.error();
    }
    return std::unique_ptr<Display>(std::move(window));
}

}  // namespace graft::sandbox
