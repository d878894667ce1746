#include "ui/panels/plugins_panel.hpp"

#include "game/status_line.hpp"
#include "ui/widgets.hpp"

#include <imgui_stdlib.h>

namespace graft::sandbox {
namespace {

using host::PluginState;

void pluginButton(UiContext& ui, const char* label, std::string_view command,
                  const std::string& plugin) {
    if (ImGui::SmallButton(label)) {
        ui.queue({command, plugin});
    }
    ui.mark(std::string(command) + " " + plugin);
    ImGui::SameLine();
}

void drawPluginRow(UiContext& ui, const host::PluginStatus& plugin) {
    const IdScope scope(plugin.name);
    for (const std::string& text :
         {plugin.name, plugin.version, std::to_string(plugin.generation)}) {
        ImGui::TableNextColumn();
        showFitted(text);
    }
    ImGui::TableNextColumn();
    const ImU32 idle = plugin.state == PluginState::suspended ? palette::error : palette::dim;
    showText(nameOf(plugin.state), plugin.state == PluginState::loaded ? palette::good : idle);
    ImGui::TableNextColumn();
    if (plugin.state == PluginState::unloaded) {
        pluginButton(ui, "Load", "load", plugin.name);
        return;
    }
    pluginButton(ui, "Reload", "reload", plugin.name);
    pluginButton(ui, "Unload", "unload", plugin.name);
    if (plugin.state == PluginState::suspended) {
        pluginButton(ui, "Resume", "resume", plugin.name);
    }
}

void drawPluginTable(UiContext& ui, const std::vector<host::PluginStatus>& plugins) {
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
    // Suspended plugins come first, and then a game's own, which are loaded last.
    for (const bool suspended : {true, false}) {
        for (auto plugin = plugins.rbegin(); plugin != plugins.rend(); ++plugin) {
            if ((plugin->state == PluginState::suspended) == suspended) {
                drawPluginRow(ui, *plugin);
            }
        }
    }
    ImGui::EndTable();
}

void drawFault(const host::Fault& fault) {
    showWrapped(summarise(fault), palette::error);
    ImGui::PushFont(fontOf(Font::code));
    for (const host::Fault::Frame& frame : fault.backtrace) {
        showText(frame.file.empty() ? frame.library : placeOf(frame.file, frame.line),
                 palette::accent);
        showTip(frame.file);
        ImGui::SameLine();
        showFitted(frame.function, palette::dim);
    }
    ImGui::PopFont();
    ImGui::Spacing();
}

void drawReport(const host::Report& report) {
    double seconds = 0;
    for (const host::Report::Step& step : report.steps) {
        seconds += step.seconds;
    }
    showText("Last report, " + fixed(1e3 * seconds, 2) + " ms", palette::dim);
    for (const host::Report::Refusal& refusal : report.refusals) {
        const bool waits = !refusal.waitingFor.empty();
        showWrapped((waits ? "waiting: " : "refused: ") + refusal.message,
                    waits ? palette::warning : palette::error);
    }
    for (const std::string& line : describe(report)) {
        showWrapped(line);
    }
}

}  // namespace

void PluginsPanel::draw(UiContext& ui) {
    const std::vector<host::PluginStatus> plugins = ui.game().runtime().plugins();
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
        drawPluginTable(ui, plugins);
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ImGui::InputTextWithHint("##load", "Load a plugin by its name or file", &wanted_,
                                     ImGuiInputTextFlags_EnterReturnsTrue)) {
            ui.queue({"load", std::exchange(wanted_, {})});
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
    drawReport(ui.game().runtime().lastReport());
}

}  // namespace graft::sandbox
