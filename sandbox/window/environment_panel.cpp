#include "environment_panel.hpp"

#include "widgets.hpp"

#include <graft/plugins/core/looks.hpp>

namespace graft::sandbox {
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

void EnvironmentPanel::draw(Desk& desk) {
    constexpr std::string_view resource = typeName<core::Environment>();
    const host::Result<host::Value> authored = desk.world().getResource(resource, "authored");
    const host::Result<host::Value> preview = desk.world().getResource(resource, "preview");
    const host::Result<host::Schema> schema = desk.survey().schemaOf(typeName<core::Look>());
    if (!authored || !preview || !schema) {
        showWrapped("The look of a World belongs to the plugin core, which is not loaded.",
                    ink::dim);
        return;
    }
    const bool isPreviewing = !preview->isNull();
    showWrapped(isPreviewing ? "Previewing. Actors hear onEnvironmentPreview."
                             : "This is the authored look. An edit begins a preview.",
                isPreviewing ? ink::warning : ink::dim);
    ImGui::Spacing();
    host::Value look = isPreviewing ? *preview : *authored;
    if (const auto edit = editor_.draw(desk, "look", *schema, look)) {
        writeAt(look, edit->path, edit->value);
        desk.ask({"resource", resource, "preview"}, &look);
    }
    ImGui::Spacing();
    const bool keeps = buttonIf(isPreviewing, "Keep");
    desk.mark("keep look");
    if (keeps) {
        desk.ask({"resource", resource, "authored"}, &look);
    }
    ImGui::SameLine();
    if (buttonIf(isPreviewing, "Discard") || keeps) {
        desk.ask({"resource", resource, "preview", "null"});
    }
    desk.mark("discard look");
}

}  // namespace graft::sandbox
