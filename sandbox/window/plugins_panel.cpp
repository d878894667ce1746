#include "plugins_panel.hpp"

#include "status_line.hpp"
#include "widgets.hpp"

#include <imgui_stdlib.h>

namespace graft::sandbox {
namespace {

using host::PluginState;

void pluginButton(Desk& desk, const char* label, std::string_view command,
                  const std::string& plugin) {
    if (ImGui::SmallButton(label)) {
        desk.ask({command, plugin});
    }
    desk.mark(std::string(command) + " " + plugin);
    ImGui::SameLine();
}

void drawPluginRow(Desk& desk, const host::PluginStatus& plugin) {
    const IdScope scope(plugin.name);
    for (const std::string& text :
         {plugin.name, plugin.version, std::to_string(plugin.generation)}) {
        ImGui::TableNextColumn();
        showFitted(text);
    }
    ImGui::TableNextColumn();
    const ImU32 idle = plugin.state == PluginState::suspended ? ink::error : ink::dim;
    showText(nameOf(plugin.state), plugin.state == PluginState::loaded ? ink::good : idle);
    ImGui::TableNextColumn();
    if (plugin.state == PluginState::unloaded) {
        pluginButton(desk, "Load", "load", plugin.name);
        return;
    }
    pluginButton(desk, "Reload", "reload", plugin.name);
    pluginButton(desk, "Unload", "unload", plugin.name);
    if (plugin.state == PluginState::suspended) {
        pluginButton(desk, "Resume", "resume", plugin.name);
    }
}

void drawPluginTable(Desk& desk, const std::vector<host::PluginStatus>& plugins) {
    if (!ImGui::BeginTable("##plugins", 5, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX,
                           {0, -ImGui::GetFrameHeightWithSpacing()})) {
        return;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Plugin", ImGuiTableColumnFlags_WidthStretch);
    for (const auto& [title, width] :
         {std::pair("Version", 3.6F), {"Generation", 5.2F}, {"State", 5.2F}, {"", 13.0F}}) {
        ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthFixed, em(width));
    }
    ImGui::TableHeadersRow();
    // Those that need attention come first, and then a game's own, which are loaded last.
    for (const bool troubled : {true, false}) {
        for (auto plugin = plugins.rbegin(); plugin != plugins.rend(); ++plugin) {
            if ((plugin->state == PluginState::suspended) == troubled) {
                drawPluginRow(desk, *plugin);
            }
        }
    }
    ImGui::EndTable();
}

void drawFault(const host::Fault& fault) {
    showWrapped(summarise(fault), ink::error);
    ImGui::PushFont(fontOf(Font::code));
    for (const host::Fault::Frame& frame : fault.backtrace) {
        showText(frame.file.empty() ? frame.library : placeOf(frame.file, frame.line), ink::accent);
        showTip(frame.file);
        ImGui::SameLine();
        showFitted(frame.function, ink::dim);
    }
    ImGui::PopFont();
    ImGui::Spacing();
}

void drawReport(const host::Report& report) {
    double seconds = 0;
    for (const host::Report::Step& step : report.steps) {
        seconds += step.seconds;
    }
    showText("Last report, " + fixed(1e3 * seconds, 2) + " ms", ink::dim);
    for (const host::Report::Refusal& refusal : report.refusals) {
        showWrapped("refused: " + refusal.message, ink::error);
    }
    for (const std::string& line : describe(report)) {
        showWrapped(line);
    }
}

}  // namespace

void PluginsPanel::draw(Desk& desk) {
    const std::vector<host::PluginStatus> plugins = desk.game().runtime().plugins();
    const Pane all("plugins");
    // In a narrow panel the report comes below the list.
    const float room = ImGui::GetContentRegionAvail().x;
    const bool isWide = room >= em(54);
    const float allRows =
        static_cast<float>(plugins.size() + 1) * ImGui::GetTextLineHeightWithSpacing() +
        ImGui::GetFrameHeightWithSpacing();
    {
        const Pane pane("list", isWide ? ImVec2(std::clamp(room * 0.6F, em(36), em(40)), 0)
                                       : ImVec2(0, allRows));
        drawPluginTable(desk, plugins);
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ImGui::InputTextWithHint("##load", "Load a plugin by its name or file", &wanted_,
                                     ImGuiInputTextFlags_EnterReturnsTrue)) {
            desk.ask({"load", std::exchange(wanted_, {})});
        }
    }
    std::optional<Pane> pane;
    if (isWide) {
        ImGui::SameLine(0, em(1));
        pane.emplace("report");
    }
    for (const host::PluginStatus& plugin : plugins) {
        if (plugin.fault) {
            drawFault(*plugin.fault);
        }
    }
    drawReport(desk.game().runtime().lastReport());
}

}  // namespace graft::sandbox
