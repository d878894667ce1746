// Graft's panels, for the caller's own Dear ImGui context. See docs/tools.md.
#pragma once
#include <graft/hide_macros.h>

#include <graft/tools/channel.hpp>

#include <array>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>

struct ImFont;

namespace graft::panels {

class UiContext;

enum class Panel {
    toolbar,
    actors,
    inspector,
    resources,
    environment,
    log,
    console,
    plugins,
    build,
    profile,
    /// Builds, faults, reloads and refusals, drawn over the bottom of the current window.
    notices
};

/// Such as "Inspector".
const char* nameOf(Panel panel);

/// The toolbar's buttons.
enum class Control { playOrStop, holdOrResume, step, saveScene };

struct Settings {
    /// For the log, the console and backtraces. Null for the current font.
    ImFont* codeFont = nullptr;
    /// By Control: the key that the engine has bound to it, for its tip.
    std::array<std::string, 4> keys{};
    /// What the engine's own drawing takes, for the Profile panel.
    std::optional<double> drawSeconds{};
};

/// The panels of one game. They read no events and make no window of the system. They reach the
/// game only through a channel, from `Tools::connect` or from `tools::attach`.
class Panels {
public:
    explicit Panels(std::unique_ptr<tools::Channel> channel);
    Panels(const Panels&) = delete;
    Panels& operator=(const Panels&) = delete;
    ~Panels();

    /// Draws all panels in four Dear ImGui windows, and then calls `update`.
    void drawWindows();

    /// For a layout of your own: each fills the current window.
    void draw(Panel panel);
    void drawTabs(std::initializer_list<Panel> panels);

    /// Call it after the drawing in each frame, also when no panel is drawn. It sends the commands
    /// that the user's clicks stand for.
    void update();

    /// Brings a panel's tab to the front.
    void raise(Panel panel);

    /// As a click on the button, for a key. It does nothing while the button is disabled.
    void press(Control control);

    Settings& settings();

    /// For a panel or a viewport of your own: the selection, queries and commands.
    UiContext& context();

    /// For tests: how many actors the search has found, and the texts of the notices.
    std::size_t countListed() const;
    host::Value notices() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace graft::panels

#include <graft/restore_macros.h>
