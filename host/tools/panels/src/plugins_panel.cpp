#include "plugins_panel.hpp"

#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

void pluginButton(UiContext& ui, const char* label, std::string_view command,
                  const std::string& plugin) {
    if (ImGui::SmallButton(label)) {
        ui.queue({command, plugin});
    }
    ui.mark(std::string(command) + " " + plugin);
    ImGui::SameLine();
}

void drawPluginRow(UiContext& ui, const host::Value& plugin) {
    const std::string name = textOf(plugin, "name");
    const std::string state = textOf(plugin, "state");
    const IdScope scope(name);
    for (const std::string& text :
         {name, textOf(plugin, "version"), std::to_string(countOf(plugin, "generation"))}) {
        ImGui::TableNextColumn();
        showFitted(text);
    }
    ImGui::TableNextColumn();
    const ImU32 idle = state == "suspended" ? palette::error : palette::dim;
    showText(state, state == "loaded" ? palette::good : idle);

    ImGui::TableNextColumn();
    if (state == "unloaded") {
        pluginButton(ui, "Load", "load", name);
        return;
    }
    pluginButton(ui, "Reload", "reload", name);
    pluginButton(ui, "Unload", "unload", name);
    if (state == "suspended") {
        pluginButton(ui, "Resume", "resume", name);
    }
}

void drawPluginTable(UiContext& ui, std::span<const host::Value> plugins) {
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
            if ((textOf(*plugin, "state") == "suspended") == suspended) {
                drawPluginRow(ui, *plugin);
            }
        }
    }
    ImGui::EndTable();
}

void drawFault(const host::Value& fault, ImFont* codeFont) {
    showWrapped(textOf(fault, "summary"), palette::error);
    const FontScope font(codeFont);
    for (const host::Value& frame : elementsOf(fault, "backtrace")) {
        const std::string file = textOf(frame, "file");
        showText(file.empty() ? textOf(frame, "library") : placeOf(file, countOf(frame, "line")),
                 palette::accent);
        showTip(file);
        ImGui::SameLine();
        showFitted(textOf(frame, "function"), palette::dim);
    }
    ImGui::Spacing();
}

void drawReport(const host::Value& report) {
    const auto* steps = memberOrNull(report, "milliseconds").as<host::Value::Object>();
    if (steps == nullptr) {
        return;
    }
    double sum = 0;
    for (const host::Value::Member& step : *steps) {
        sum += tools::asNumber(step.value).value_or(0);
    }
    showText("Last report, " + fixed(sum, 2) + " ms", palette::dim);
    for (const host::Value& refusal : elementsOf(report, "refusals")) {
        const bool waits = !elementsOf(refusal, "waitingFor").empty();
        showWrapped((waits ? "waiting: " : "refused: ") + textOf(refusal, "message"),
                    waits ? palette::warning : palette::error);
    }
    for (const host::Value& line : elementsOf(report, "lines")) {
        showWrapped(textOf(line));
    }
}

}  // namespace

void PluginsPanel::draw(UiContext& ui, const Settings& settings) {
    const std::span<const host::Value> plugins = elementsOf(ui.valueOf("plugins"));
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
        if (inputText("##load", "Load a plugin by its name or file", wanted_,
                      ImGuiInputTextFlags_EnterReturnsTrue)) {
            ui.queue({"load", std::exchange(wanted_, {})});
        }
    }
    std::optional<Pane> pane;
    if (isWide) {
        ImGui::SameLine(0, em(1));
        pane.emplace("report");
    }
    for (const host::Value& fault : elementsOf(ui.game().all, "faults")) {
        drawFault(fault, settings.codeFont);
    }
    drawReport(ui.valueOf("report lines", countOf(ui.game().all, "reports")));
}

}  // namespace graft::panels
