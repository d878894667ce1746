#include "environment_panel.hpp"

#include <graft/panels/widgets.hpp>

namespace graft::panels {
namespace {

/// For a path of names alone.
void writeAt(host::Value& whole, std::string_view path, const host::Value& value) {
    const std::size_t dot = path.find('.');
    if (host::Value* part = whole.find(path.substr(0, dot))) {
        dot == std::string_view::npos ? void(*part = value)
                                      : writeAt(*part, path.substr(dot + 1), value);
    }
}

}  // namespace

void EnvironmentPanel::draw(UiContext& ui) {
    constexpr std::string_view resource = "core.Environment";
    const std::string query = tools::commandLine({"resource", resource});
    const host::Value& environment = ui.valueOf(query);
    const host::Schema* schema = ui.schemaOf("core.Look");
    if (environment.isNull() || schema == nullptr) {
        showWrapped("The look of a World belongs to the plugin core, which is not loaded.",
                    palette::dim);
        return;
    }
    const bool isPreviewing = !memberOrNull(environment, "preview").isNull();
    showWrapped(isPreviewing ? "Previewing. Actors hear onEnvironmentPreview."
                             : "This is the authored look. An edit begins a preview.",
                isPreviewing ? palette::warning : palette::dim);
    ImGui::Spacing();
    host::Value look = memberOrNull(environment, isPreviewing ? "preview" : "authored");
    if (const auto edit = editor_.draw(ui, "look", *schema, look, ui.isBehind(query))) {
        writeAt(look, edit->path, edit->value);
        ui.queue({"resource", resource, "preview"}, &look);
    }
    ImGui::Spacing();
    const bool keeps = buttonIf(isPreviewing, "Keep");
    ui.mark("keep look");
    if (keeps) {
        ui.queue({"resource", resource, "authored"}, &look);
    }
    ImGui::SameLine();
    if (buttonIf(isPreviewing, "Discard") || keeps) {
        ui.queue({"resource", resource, "preview", "null"});
    }
    ui.mark("discard look");
}

}  // namespace graft::panels
