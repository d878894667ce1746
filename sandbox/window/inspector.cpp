#include "inspector.hpp"

#include "widgets.hpp"

#include <graft/host/json.hpp>

#include <imgui_stdlib.h>

#include <algorithm>

namespace graft::sandbox {
namespace {

/// A bar that folds what follows, with room for `controls` at its right. They come next.
bool sectionBar(Desk& desk, std::string_view title, int controls, bool startsOpen = true) {
    const float room = ImGui::GetContentRegionAvail().x;
    const float start = ImGui::GetCursorPosX();
    const bool isOpen =
        ImGui::CollapsingHeader("##section", ImGuiTreeNodeFlags_AllowItemOverlap |
                                                 (startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    desk.mark(title);
    const float taken = static_cast<float>(controls) * (ImGui::GetFrameHeight() + em(0.2F));
    ImGui::SameLine(start + em(1.8F));
    showFitted(title, ink::plain, room - taken - em(2));
    if (controls != 0) {
        ImGui::SameLine(start + room - taken + em(0.2F));
    }
    return isOpen;
}

void drawActorHead(Desk& desk, const std::string& handle, const host::Survey::ActorInfo& info) {
    bool active = info.active;
    if (ImGui::Checkbox("##active", &active)) {
        desk.ask({"active", handle, spelled(active)});
    }
    desk.mark("active");
    showTip("Active");
    ImGui::SameLine();
    const float buttons = em(8.2F);
    const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    showFitted(info.name.empty() ? "(no name)" : info.name, ink::accent,
               ImGui::GetContentRegionAvail().x - buttons - em(0.5F));
    ImGui::SameLine(end - buttons);
    if (ImGui::Button("Clone", {em(3.5F), 0})) {
        desk.ask({"clone", handle});
    }
    ImGui::SameLine();
    if (ImGui::Button("Destroy", {-FLT_MIN, 0})) {
        desk.ask({"destroy", handle});
    }
    desk.mark("destroy");
    std::string facts = handle + "   " + std::string(info.archetype);
    facts += info.layer.empty() ? "" : "   in " + std::string(info.layer);
    showFitted(facts + (info.active && !info.live ? " (withheld)" : ""), ink::dim);
}

void drawParked(Desk& desk) {
    const std::vector<host::Survey::ParkedData> parked = desk.survey().parkedOn(desk.selected());
    const IdScope scope("parked");
    if (!parked.empty() && sectionBar(desk, "Parked", 0)) {
        showWrapped("Kept until a plugin declares them again.", ink::dim);
        for (const auto& [type, field, value] : parked) {
            showWrapped(field.empty() ? type : std::string(type).append(".").append(field),
                        ink::warning);
            showWrapped(host::toJson(value), ink::dim);
        }
    }
}

}  // namespace

void Inspector::drawActor(Desk& desk) {
    const host::Result<host::Survey::ActorInfo> info = desk.survey().describe(desk.selected());
    if (!info) {
        showWrapped(desk.selected() != 0
                        ? desk.handleOf(desk.selected()) + " does not exist any more"
                        : "Select an actor in the list or in the viewport.",
                    ink::dim);
        return;
    }
    const std::string handle = desk.handleOf(desk.selected());
    drawActorHead(desk, handle, *info);
    const Pane pane("components");
    const host::Result<std::vector<std::string_view>> components =
        desk.world().components(desk.selected());
    for (const std::string_view type : *components) {
        drawComponent(desk, handle, type);
    }
    const host::Result<std::vector<host::SlotInfo>> slots = desk.world().slots(desk.selected());
    for (const host::SlotInfo& slot : *slots) {
        const IdScope scope(slot.name);
        if (sectionBar(
                desk, slot.name + " " + slot.type + (slot.owner.empty() ? "" : " of " + slot.owner),
                0)) {
            drawFields(desk, handle, slot.name, slot.type);
        }
    }
    drawParked(desk);
    drawAdder(desk, handle, *components);
}

void Inspector::drawComponent(Desk& desk, const std::string& handle, std::string_view type) {
    const IdScope scope(type);
    const bool isOpen = sectionBar(desk, type, 2);
    bool enabled = Actor(desk.world().view().context(), desk.selected()).fields().enabled(type);
    if (ImGui::Checkbox("##enabled", &enabled)) {
        desk.ask({"enable", handle, type, spelled(enabled)});
    }
    desk.mark(std::string(type) + " switch");
    showTip("Its own switch");
    ImGui::SameLine(0, em(0.2F));
    if (ImGui::Button("×", {ImGui::GetFrameHeight(), 0})) {
        desk.ask({"remove", handle, type});
    }
    desk.mark(std::string(type) + " remove");
    showTip("Remove it");
    if (isOpen) {
        drawFields(desk, handle, type, type);
    }
}

void Inspector::drawFields(Desk& desk, const std::string& handle, std::string_view name,
                           std::string_view type) {
    const host::Result<host::Schema> schema = desk.survey().schemaOf(type);
    const host::Result<host::Value> value = desk.world().get(desk.selected(), name);
    const IdScope scope(handle);  // So that what is being typed never goes to another actor.
    if (!schema || !value) {
        showWrapped(schema ? value.error().message : schema.error().message, ink::error);
    } else if (const auto edit = editor_.draw(desk, name, *schema, *value)) {
        desk.ask({"set", handle, name, edit->path}, &edit->value);
    }
}

void Inspector::drawAdder(Desk& desk, const std::string& handle,
                          const std::vector<std::string_view>& present) {
    ImGui::Spacing();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!beginChoices("##add", "Add a component")) {
        desk.mark("add component");
        return;
    }
    if (ImGui::IsWindowAppearing()) {
        wanted_.clear();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##wanted", "Search", &wanted_);
    const ImGuiTextFilter filter(wanted_.c_str());
    for (const std::string& type : desk.survey().names().components) {
        if (filter.PassFilter(type.c_str()) && std::ranges::count(present, type) == 0) {
            if (choice(type)) {
                desk.ask({"add", handle, type});
            }
            desk.mark("add " + type);
        }
    }
    ImGui::EndCombo();
}

void Inspector::drawResources(Desk& desk) {
    const Pane pane("resources");
    for (const std::string& type : desk.survey().names().resources) {
        const host::Result<host::Schema> schema = desk.survey().schemaOf(type);
        const auto isTransient = [](const host::Schema& part) {
            return part.kind == host::Schema::Kind::transient;
        };
        const IdScope scope(type);
        if (std::ranges::all_of(schema->parts, isTransient) || !sectionBar(desk, type, 0)) {
            continue;
        }
        const host::Result<host::Value> value = desk.world().getResource(type);
        if (!value) {
            showWrapped(value.error().message, ink::error);
        } else if (const auto edit = editor_.draw(desk, type, *schema, *value)) {
            desk.ask({"resource", type, edit->path}, &edit->value);
        }
    }
}

}  // namespace graft::sandbox
