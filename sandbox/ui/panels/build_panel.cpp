#include "ui/panels/build_panel.hpp"

#include "build/builder.hpp"
#include "ui/widgets.hpp"

namespace graft::sandbox {
namespace {

void showOutcome(const Builder::Progress& progress) {
    if (progress.state == Builder::State::building) {
        showText("Building…", palette::warning);
    } else if (progress.state == Builder::State::failed) {
        showText("Failed; the old code plays on", palette::error);
    } else if (progress.state == Builder::State::succeeded) {
        showText(
            "Built in " + fixed(progress.buildSeconds, 2) + " s" +
                (progress.graftSeconds ? "; Graft added " + fixed(*progress.graftSeconds, 2) + " s"
                                       : ""),
            palette::good);
    } else {
        showText("Waiting for a source file to be saved");
    }
}

void showOutput(std::string_view output) {
    const std::vector<std::string_view> lines = linesOf(output);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            showFitted(lines[static_cast<std::size_t>(row)], palette::dim);
        }
    }
}

}  // namespace

void drawBuildPanel(UiContext& ui) {
    const Builder* builder = ui.game().tools().builder;
    if (builder == nullptr) {
        showWrapped(
            "Start the sandbox with --build and --source, or with --config, and it builds whenever "
            "a source file is saved. It reloads what you build yourself in any case.",
            palette::dim);
        return;
    }
    if (ImGui::Button("Build now")) {
        ui.queue({"build"});
    }
    ui.mark("build");
    ImGui::SameLine();
    showOutcome(builder->progress());
    ImGui::SameLine(0, em(1));
    showFitted(builder->command(), palette::dim);

    const Pane pane("output");
    ImGui::PushFont(fontOf(Font::code));
    for (const Diagnostic& error : builder->progress().errors) {
        showWrapped(error.text(), palette::error);
    }
    showOutput(builder->progress().output);
    ImGui::PopFont();
}

}  // namespace graft::sandbox
