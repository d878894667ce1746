#include "build_panel.hpp"

#include "build/builder.hpp"
#include "widgets.hpp"

namespace graft::sandbox {
namespace {

void showOutcome(const Builder::Progress& progress) {
    if (progress.state == Builder::State::building) {
        showText("Building…", ink::warning);
    } else if (progress.state == Builder::State::failed) {
        showText("Failed; the old code plays on", ink::error);
    } else if (progress.state == Builder::State::succeeded) {
        showText(
            "Built in " + fixed(progress.buildSeconds, 2) + " s" +
                (progress.graftSeconds ? "; Graft added " + fixed(*progress.graftSeconds, 2) + " s"
                                       : ""),
            ink::good);
    } else {
        showText("Waiting for a source file to be saved");
    }
}

void showOutput(std::string_view output) {
    std::vector<std::string_view> lines;
    for (; !output.empty();
         output.remove_prefix(std::min(output.size(), lines.back().size() + 1))) {
        lines.push_back(output.substr(0, output.find('\n')));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            showFitted(lines[static_cast<std::size_t>(row)], ink::dim);
        }
    }
}

}  // namespace

void drawBuildPanel(Desk& desk) {
    const Builder* builder = desk.game().tools().builder;
    if (builder == nullptr) {
        showWrapped(
            "Start the sandbox with --build and --source, or with --config, and it builds whenever "
            "a source file is saved. It reloads what you build yourself in any case.",
            ink::dim);
        return;
    }
    if (ImGui::Button("Build now")) {
        desk.ask({"build"});
    }
    desk.mark("build");
    ImGui::SameLine();
    showOutcome(builder->progress());
    ImGui::SameLine(0, em(1));
    showFitted(builder->command(), ink::dim);

    const Pane pane("output");
    ImGui::PushFont(fontOf(Font::code));
    for (const Diagnostic& error : builder->progress().errors) {
        showWrapped(error.text(), ink::error);
    }
    showOutput(builder->progress().output);
    ImGui::PopFont();
}

}  // namespace graft::sandbox
