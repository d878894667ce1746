// Where the panels are, and what one turn of the window does.
#include "ui/window.hpp"

#include "ui/backend/game_input.hpp"
#include "ui/backend/screen.hpp"
#include "ui/media/media.hpp"
#include "ui/shortcuts.hpp"
#include "ui/theme.hpp"
#include "ui/viewport/viewport.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace graft::sandbox {
namespace {

constexpr std::array tabbedPanels{Panel::inspector, Panel::resources, Panel::environment,
                                  Panel::log,       Panel::console,   Panel::plugins,
                                  Panel::build,     Panel::profile};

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
    Window(std::unique_ptr<tools::Channel> channel, WindowSetup setup)
        : setup_(std::move(setup)), panels_(std::move(channel)) {
        nameShortcuts(panels_);
        if (setup_.marksControls) {
            ui().keepMarks();
        }
    }

    host::Status open() { return screen_.open(setup_.options, setup_.placement); }

    bool refresh() override {
        if (setup_.local) {
            media_.soundtrack().update(*setup_.local);
        }
        takeEvents();
        draw();
        screen_.present();
        panels_.update();
        input_.point(viewport_.pointer());
        if (!setup_.local || setup_.local->tools->isHeld()) {
            input_.forgetTaps();
        }
        return !isClosing_ || (losesEdits() && !discardsEdits_);
    }

    void feedInput() override {
        input_.feed(*setup_.local.value().tools);
        media_.soundtrack().beforeFrame(*setup_.local);
    }

    host::Status screenshot(const std::filesystem::path& file) override {
        drawUntilStable();
        return screen_.capture(file);
    }

    void select(const std::string& handle) override {
        // First the panels hear of a save that has just been opened, which ends a selection.
        ui().update();
        ui().game();
        ui().settle();
        ui().update();
        ui().game();
        ui().select(handle);
        hasChosen_ = true;
    }

    host::Status show(std::string_view panel) override {
        const auto found = std::ranges::find_if(tabbedPanels, [&](Panel each) {
            return std::ranges::equal(std::string_view(nameOf(each)), panel, {}, SDL_tolower,
                                      SDL_tolower);
        });
        if (found == tabbedPanels.end()) {
            return host::Error{GRAFT_ERROR_INVALID_ARGUMENT,
                               "the panels are inspector, resources, environment, log, console, "
                               "plugins, build and profile"};
        }
        panels_.raise(*found);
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
                                   {"drawSeconds", panels_.settings().drawSeconds.value_or(0)},
                                   {"selected", drawnSelection_},
                                   {"listed", panels_.countListed()},
                                   {"view", viewport_.describe()},
                                   {"media", media_.describe()},
                                   {"notices", panels_.notices()},
                                   {"controls", ui().marks(screen_.density())}};
    }

private:
    UiContext& ui() { return panels_.context(); }

    /// A game in another process keeps its edits when the window closes.
    bool losesEdits() const { return setup_.local && setup_.local->tools->hasUnsavedEdits(); }

    /// The game's log has the window's messages only if the game is here.
    void log(const host::LogEntry& entry) {
        setup_.log(entry);
        if (!setup_.local) {
            constexpr std::array levels{"info", "warning", "error"};
            ui().addToLog({levels.at(static_cast<std::size_t>(entry.level)), "window",
                           std::string(entry.text)});
        }
    }

    /// Dear ImGui sees only the state that a frame begins with, so a frame takes one key or button.
    void takeEvents() {
        bool isEdge = false;
        for (SDL_Event event; !isEdge && screen_.isVisible() && SDL_PollEvent(&event) != 0;) {
            screen_.input().handleEvent(event);
            isClosing_ = isClosing_ || event.type == SDL_QUIT;
            const bool isButton =
                event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
            const bool isKey =
                (event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_KEYUP;
            const bool withControl = screen_.input().isControlDown();
            const ImVec2 place = screen_.input().mouse();
            const bool typing = ImGui::GetIO().WantTextInput;
            input_.handleEvent(event, !typing, viewport_.givesGameClickAt(place, withControl));
            // Letters come as text, and a game's keys must not queue up.
            const SDL_Scancode key = isKey ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
            const bool isFunction =
                key == SDL_SCANCODE_ESCAPE || (key >= SDL_SCANCODE_F1 && key <= SDL_SCANCODE_F12);
            isEdge =
                isButton || isFunction ||
                (isKey && (typing || ui().game().isHeld) && (key > SDL_SCANCODE_0 || withControl));
        }
    }

    /// A layout takes a few frames to come to rest, and one answer of the game leads to the next.
    void drawUntilStable() {
        constexpr int fewest = 3;
        constexpr int most = 10;
        ui().update();
        for (int frame = 0, due = fewest; frame < std::min(due, most); ++frame) {
            draw();
            panels_.update();
            due = ui().settle() && !setup_.local ? frame + 1 + fewest : due;
        }
    }

    /// With nothing in the viewport, the inspector is where a change is seen.
    void selectFirstActor() {
        if (viewport_.hasNothingToDraw() && !std::exchange(hasChosen_, true)) {
            ui().request(R"(page {"count": 1})", [this](const Reply& page) {
                if (page && !elementsOf(*page, "actors").empty() && ui().selected().empty()) {
                    ui().select(textOf(elementsOf(*page, "actors").front(), "handle"));
                }
            });
        }
    }

    void draw() {
        const auto start = std::chrono::steady_clock::now();
        screen_.beginFrame();
        media_.beginDrawing(ui().game().frame);
        panels_.settings().codeFont = fontOf(Font::code);
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("##all", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoScrollWithMouse |
                         ImGuiWindowFlags_NoBringToFrontOnFocus);
        panels_.draw(Panel::toolbar);
        followShortcuts(panels_);
        drawPanes();
        drawQuitDialog();
        ImGui::End();
        drawnSelection_ = memberOrNull(ui().selection(), "handle");
        screen_.endFrame();
        panels_.settings().drawSeconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void drawPanes() {
        constexpr Pane::Padded padded;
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
            panels_.draw(Panel::actors);
        }
        ImGui::SameLine(0, 0);
        splitter("##left", {bar, upper.y}, 1, left_);
        ImGui::SameLine(0, 0);
        {
            const Pane pane("viewport", {upper.x - em(left_) - bar, upper.y},
                            ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
            viewport_.draw(ui(), media_);
            selectFirstActor();
            panels_.draw(Panel::notices);
        }
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
        splitter("##bottom", {upper.x, bar}, -1, bottom_);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
        {
            const Pane pane("lower", {upper.x, 0}, padded);
            panels_.drawTabs(
                {Panel::log, Panel::console, Panel::plugins, Panel::build, Panel::profile});
        }
        ImGui::EndGroup();
        ImGui::SameLine(0, 0);
        splitter("##right", {bar, room.y}, -1, right_);
        ImGui::SameLine(0, 0);
        const Pane pane("side", {}, padded);
        panels_.drawTabs({Panel::inspector, Panel::resources, Panel::environment});
    }

    void drawQuitDialog() {
        constexpr const char* title = "Unsaved edits";
        if (isClosing_ && losesEdits() && !ImGui::IsPopupOpen(title)) {
            ImGui::OpenPopup(title);
        }
        if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
            return;
        }
        showText("The scene has edits that are not saved.");
        ImGui::Spacing();
        if (ImGui::Button("Save and quit")) {
            if (ui().game().isPlay) {
                ui().queue({"stop"});
            }
            ui().queue({"savescene"});
        }
        ui().mark("save and quit");
        ImGui::SameLine();
        discardsEdits_ = ImGui::Button("Quit without saving");
        ui().mark("quit without saving");
        ImGui::SameLine();
        if (ImGui::Button("Cancel")) {
            isClosing_ = false;
            ImGui::CloseCurrentPopup();
        }
        ui().mark("cancel");
        ImGui::EndPopup();
    }

    WindowSetup setup_;
    Screen screen_;
    Panels panels_;
    Media media_{
        {ui(), [this](const host::LogEntry& entry) { log(entry); }}, screen_, setup_.followsFiles};
    GameInput input_;
    Viewport viewport_{setup_.local.has_value()};

    /// The sizes of the outer panes, in heights of the font.
    float left_ = 14;
    float right_ = 24;
    float bottom_ = 0;
    host::Value drawnSelection_;
    bool hasChosen_ = false;
    bool isClosing_ = false;
    bool discardsEdits_ = false;
};

}  // namespace

host::Result<std::unique_ptr<Display>> openWindow(std::unique_ptr<tools::Channel> channel,
                                                  const WindowSetup& setup) {
    auto window = std::make_unique<Window>(std::move(channel), setup);
    if (const host::Status status = window->open(); !status) {
        return status.error();
    }
    return std::unique_ptr<Display>(std::move(window));
}

}  // namespace graft::sandbox
