#include "ui/panels/inspector.hpp"

#include "ui/widgets.hpp"

#include <graft/host/json.hpp>

#include <imgui_stdlib.h>

#include <algorithm>

namespace graft::sandbox {
namespace {

/// A bar that folds what follows, with room for `controls` at its right. They come next.
bool sectionBar(UiContext& ui, std::string_view title, int controls, bool startsOpen = true) {
    const float room = ImGui::GetContentRegionAvail().x;
    const float start = ImGui::GetCursorPosX();
    const bool isOpen =
        ImGui::CollapsingHeader("##section", ImGuiTreeNodeFlags_AllowItemOverlap |
                                                 (startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ui.mark(title);
    const float taken = static_cast<float>(controls) * (ImGui::GetFrameHeight() + em(0.2F));
    ImGui::SameLine(start + em(1.8F));
    showFitted(title, palette::plain, room - taken - em(2));
    if (controls != 0) {
        ImGui::SameLine(start + room - taken + em(0.2F));
    }
    return isOpen;
}

/// The new text, once Enter has been pressed.
std::optional<std::string> editedText(UiContext& ui, const char* id, const char* hint,
                                      std::string_view present, float width) {
    const IdScope scope(id);
    std::string text(present);
    ImGui::SetNextItemWidth(width);
    const bool entered = ImGui::InputTextWithHint(
        "##text", hint, &text,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui.mark(id);
    showTip(std::string("Type a new ") + id + ", and press Enter");
    return entered && text != present ? std::optional(text) : std::nullopt;
}

void drawActorHead(UiContext& ui, const std::string& handle, const host::Survey::ActorInfo& info) {
    const IdScope scope(handle);  // So that what is being typed never goes to another actor.
    bool active = info.active;
    if (ImGui::Checkbox("##active", &active)) {
        ui.queue({"active", handle, formatBool(active)});
    }
    ui.mark("active");
    showTip("Active");
    ImGui::SameLine();
    const float buttons = em(8.2F);
    if (const auto name = editedText(ui, "name", "No name", info.name, -buttons - em(0.5F))) {
        ui.queue({"rename", handle, *name});
    }
    ImGui::SameLine(0, em(0.5F));
    if (ImGui::Button("Clone", {em(3.5F), 0})) {
        ui.queue({"clone", handle});
    }
    ImGui::SameLine();
    if (ImGui::Button("Destroy", {-FLT_MIN, 0})) {
        ui.queue({"destroy", handle});
    }
    ui.mark("destroy");
    ImGui::AlignTextToFramePadding();
    const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    showFitted(handle + "   " + std::string(info.archetype) +
                   (info.active && !info.live ? " (withheld)" : ""),
               palette::dim, ImGui::GetContentRegionAvail().x - buttons - em(0.5F));
    ImGui::SameLine(end - buttons);
    if (const auto layer = editedText(ui, "layer", "Default layer", info.layer, -FLT_MIN)) {
        ui.queue({"layer", handle, *layer});
    }
}

void drawParked(UiContext& ui) {
    const std::vector<host::Survey::ParkedData> parked = ui.survey().parkedOn(ui.selected());
    const IdScope scope("parked");
    if (!parked.empty() && sectionBar(ui, "Parked", 0)) {
        showWrapped("Kept until a plugin declares them again.", palette::dim);
        for (const auto& [type, field, value] : parked) {
            showWrapped(field.empty() ? type : std::string(type).append(".").append(field),
                        palette::warning);
            showWrapped(host::toJson(value), palette::dim);
        }
    }
}

}  // namespace

void Inspector::drawActor(UiContext& ui) {
    const host::Result<host::Survey::ActorInfo> info = ui.survey().describe(ui.selected());
    if (!info) {
        showWrapped(ui.selected() != 0 ? ui.handleOf(ui.selected()) + " does not exist any more"
                                       : "Select an actor in the list or in the viewport.",
                    palette::dim);
        return;
    }
    const std::string handle = ui.handleOf(ui.selected());
    drawActorHead(ui, handle, *info);
    const Pane pane("components");
    const host::Result<std::vector<std::string_view>> components =
        ui.world().components(ui.selected());
    for (const std::string_view type : *components) {
        drawComponent(ui, handle, type);
    }
    const host::Result<std::vector<host::SlotInfo>> slots = ui.world().slots(ui.selected());
    for (const host::SlotInfo& slot : *slots) {
        const IdScope scope(slot.name);
        if (sectionBar(
                ui, slot.name + " " + slot.type + (slot.owner.empty() ? "" : " of " + slot.owner),
                0)) {
            drawFields(ui, handle, slot.name, slot.type);
        }
    }
    drawParked(ui);
    drawAddMenu(ui, handle, *components);
}

void Inspector::drawComponent(UiContext& ui, const std::string& handle, std::string_view type) {
    const IdScope scope(type);
    const bool isOpen = sectionBar(ui, type, 2);
    bool enabled = Actor(ui.world().view().context(), ui.selected()).fields().enabled(type);
    if (ImGui::Checkbox("##enabled", &enabled)) {
        ui.queue({"enable", handle, type, formatBool(enabled)});
    }
    ui.mark(std::string(type) + " switch");
    showTip("Its own switch");
    ImGui::SameLine(0, em(0.2F));
    if (ImGui::Button("×", {ImGui::GetFrameHeight(), 0})) {
        ui.queue({"remove", handle, type});
    }
    ui.mark(std::string(type) + " remove");
    showTip("Remove it");
    if (isOpen) {
        drawFields(ui, handle, type, type);
    }
}

void Inspector::drawFields(UiContext& ui, const std::string& handle, std::string_view name,
                           std::string_view type) {
    const host::Result<host::Schema> schema = ui.survey().schemaOf(type);
    const host::Result<host::Value> value = ui.world().get(ui.selected(), name);
    const IdScope scope(handle);  // So that what is being typed never goes to another actor.
    if (!schema || !value) {
        showWrapped(schema ? value.error().message : schema.error().message, palette::error);
    } else if (const auto edit = components_.draw(ui, name, *schema, *value)) {
        ui.queueDragged({"set", handle, name, edit->path}, &edit->value);
    }
}

void Inspector::drawAddMenu(UiContext& ui, const std::string& handle,
                            const std::vector<std::string_view>& present) {
    ImGui::Spacing();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!beginChoices("##add", "Add a component")) {
        ui.mark("add component");
        return;
    }
    if (ImGui::IsWindowAppearing()) {
        wanted_.clear();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##wanted", "Search", &wanted_);
    const ImGuiTextFilter filter(wanted_.c_str());
    for (const std::string& type : ui.survey().names().components) {
        if (filter.PassFilter(type.c_str()) && std::ranges::count(present, type) == 0) {
            if (choice(type)) {
                ui.queue({"add", handle, type});
            }
            ui.mark("add " + type);
        }
    }
    ImGui::EndCombo();
}

void Inspector::drawResources(UiContext& ui) {
    const Pane pane("resources");
    for (const std::string& type : ui.survey().names().resources) {
        const host::Result<host::Schema> schema = ui.survey().schemaOf(type);
        const auto isTransient = [](const host::Schema& part) {
            return part.kind == host::Schema::Kind::transient;
        };
        const IdScope scope(type);
        if (std::ranges::all_of(schema->parts, isTransient) || !sectionBar(ui, type, 0)) {
            continue;
        }
        const host::Result<host::Value> value = ui.world().getResource(type);
        if (!value) {
            showWrapped(value.error().message, palette::error);
        } else if (const auto edit = resources_.draw(ui, type, *schema, *value)) {
            ui.queueDragged({"resource", type, edit->path}, &edit->value);
        }
    }
}

}  // namespace graft::sandbox
