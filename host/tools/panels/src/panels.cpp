#include "actor_list.hpp"
#include "build_panel.hpp"
#include "console_panel.hpp"
#include "environment_panel.hpp"
#include "inspector.hpp"
#include "log_panel.hpp"
#include "notices.hpp"
#include "plugins_panel.hpp"
#include "profile_panel.hpp"
#include "toolbar.hpp"

#include <graft/panels/panels.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>
#include <cmath>

namespace graft::panels {

struct Panels::State {
    explicit State(std::unique_ptr<tools::Channel> opened) : channel(std::move(opened)) {}

    std::unique_ptr<tools::Channel> channel;
    UiContext ui{*channel};
    Settings settings;
    std::optional<Panel> raised;

    Toolbar toolbar;
    ActorList actors;
    Inspector inspector;
    EnvironmentPanel environment;
    LogPanel log;
    ConsolePanel console;
    PluginsPanel plugins;
    ProfilePanel profile;
    Notices notices;
};

const char* nameOf(Panel panel) {
    constexpr std::array names{"Toolbar", "Actors",  "Inspector", "Resources", "Environment", "Log",
                               "Console", "Plugins", "Build",     "Profile",   "Notices"};
    return names.at(static_cast<std::size_t>(panel));
}

Panels::Panels(std::unique_ptr<tools::Channel> channel)
    : state_(std::make_unique<State>(std::move(channel))) {}

Panels::~Panels() = default;

void Panels::draw(Panel panel) {
    State& state = *state_;
    UiContext& ui = state.ui;
    const IdScope scope(nameOf(panel));
    switch (panel) {
        case Panel::toolbar:
            return state.toolbar.draw(ui, state.settings);
        case Panel::actors:
            return state.actors.draw(ui);
        case Panel::inspector:
            return state.inspector.drawActor(ui);
        case Panel::resources:
            return state.inspector.drawResources(ui);
        case Panel::environment:
            return state.environment.draw(ui);
        case Panel::log:
            return state.log.draw(ui, state.settings);
        case Panel::console:
            return state.console.draw(ui, state.settings);
        case Panel::plugins:
            return state.plugins.draw(ui, state.settings);
        case Panel::build:
            return drawBuildPanel(ui, state.settings);
        case Panel::profile:
            return state.profile.draw(ui, state.settings);
        case Panel::notices:
            return state.notices.draw(ui, *ImGui::GetWindowDrawList(), ImGui::GetWindowPos(),
                                      ImGui::GetWindowSize());
    }
}

void Panels::drawTabs(std::initializer_list<Panel> panels) {
    if (!ImGui::BeginTabBar("##tabs")) {
        return;
    }
    for (const Panel panel : panels) {
        const bool isRaised = state_->raised == panel;
        state_->raised = isRaised ? std::nullopt : state_->raised;
        const bool isOpen = ImGui::BeginTabItem(nameOf(panel), nullptr,
                                                isRaised ? ImGuiTabItemFlags_SetSelected : 0);
        state_->ui.mark(nameOf(panel));
        if (isOpen) {
            draw(panel);
            ImGui::EndTabItem();
        }
    }
    ImGui::EndTabBar();
}

void Panels::drawWindows() {
    const ImVec2 corner = ImGui::GetMainViewport()->WorkPos;
    const ImVec2 room = ImGui::GetMainViewport()->WorkSize;
    const float top = 3.5F * ImGui::GetFrameHeightWithSpacing();
    const float left = std::min(em(17), room.x / 4);
    const float right = std::min(em(28), room.x / 3);
    const float middle = std::floor(top + (room.y - top) * 0.66F);
    const auto drawWindow = [&](const char* title, ImVec2 from, ImVec2 to,
                                std::initializer_list<Panel> panels) {
        ImGui::SetNextWindowPos({corner.x + from.x, corner.y + from.y}, ImGuiCond_FirstUseEver);
        ImGui::SetNextWindowSize({to.x - from.x, to.y - from.y}, ImGuiCond_FirstUseEver);
        if (ImGui::Begin(title)) {
            panels.size() == 1 ? draw(*panels.begin()) : drawTabs(panels);
        }
        ImGui::End();
    };
    drawWindow("Graft##graft", {0, 0}, {room.x, top}, {Panel::toolbar});
    drawWindow("Actors##graft", {0, top}, {left, middle}, {Panel::actors});
    drawWindow("Values##graft", {room.x - right, top}, room,
               {Panel::inspector, Panel::resources, Panel::environment});
    drawWindow("Output##graft", {0, middle}, {room.x - right, room.y},
               {Panel::log, Panel::console, Panel::plugins, Panel::build, Panel::profile});
    state_->notices.draw(state_->ui, *ImGui::GetForegroundDrawList(),
                         {corner.x + left, corner.y + top}, {room.x - left - right, middle - top});
    update();
}

void Panels::update() {
    state_->toolbar.endFrame(state_->ui);
    state_->profile.endFrame(state_->ui);
    state_->ui.update();
}

void Panels::raise(Panel panel) {
    state_->raised = panel;
}

void Panels::press(Control control) {
    pressControl(state_->ui, control);
}

Settings& Panels::settings() {
    return state_->settings;
}

UiContext& Panels::context() {
    return state_->ui;
}

std::size_t Panels::countListed() const {
    return state_->actors.countShown();
}

host::Value Panels::notices() const {
    return state_->notices.describe();
}

}  // namespace graft::panels
