#include "build_panel.hpp"

#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

void showOutcome(const host::Value& builds) {
    const std::string state = textOf(builds, "state");
    if (state == "building") {
        showText("Building...", palette::warning);
    } else if (state == "failed") {
        showText("Failed; the old code plays on", palette::error);
    } else if (state == "succeeded") {
        showText("Built in " + fixed(numberOf(builds, "buildSeconds"), 2) + " s" +
                     (memberOrNull(builds, "graftSeconds").isNull()
                          ? ""
                          : "; Graft added " + fixed(numberOf(builds, "graftSeconds"), 2) + " s"),
                 palette::good);
    } else {
        showText("Waiting for a source file to be saved");
    }
}

void showOutput(std::string_view output) {
    std::vector<std::string_view> lines;
    while (!output.empty()) {
        lines.push_back(output.substr(0, output.find('\n')));
        output.remove_prefix(std::min(lines.back().size() + 1, output.size()));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            showFitted(lines[static_cast<std::size_t>(row)], palette::dim);
        }
    }
}

}  // namespace

std::string describeBuildError(const host::Value& error, bool withFolder) {
    const std::string file = textOf(error, "file");
    const std::string place = file.substr(withFolder ? 0 : file.find_last_of("/\\") + 1) + ":" +
                              std::to_string(countOf(error, "line")) + ": ";
    return (file.empty() ? "" : place) + textOf(error, "message");
}

void drawBuildPanel(UiContext& ui, const Settings& settings) {
    const host::Value& status = ui.game().all;
    if (memberOrNull(status, "build").isNull()) {
        showWrapped(
            "This game does not build when a source file is saved. Start the sandbox with --build "
            "and --source, or with --config; an engine calls buildOnSave.",
            palette::dim);
        return;
    }
    const host::Value& builds = ui.valueOf("builds");
    const host::Value& details = ui.valueOf("builds output", countOf(status, "builds"));
    if (ImGui::Button("Build now")) {
        ui.queue({"build"});
    }
    ui.mark("build");
    ImGui::SameLine();
    showOutcome(builds);
    ImGui::SameLine(0, em(1));
    showFitted(textOf(details, "command"), palette::dim);

    const Pane pane("output");
    const FontScope font(settings.codeFont);
    for (const host::Value& error : elementsOf(builds, "errors")) {
        showWrapped(describeBuildError(error, true), palette::error);
    }
    if (const auto* output = memberOrNull(details, "output").as<std::string>()) {
        showOutput(*output);
    }
}

}  // namespace graft::panels
