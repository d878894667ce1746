#include "inspector.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

/// A bar that folds what follows, with room for `controls` at its right. They come next.
bool sectionBar(UiContext& ui, std::string_view title, int controls, bool startsOpen = true) {
    const float room = ImGui::GetContentRegionAvail().x;
    const float start = ImGui::GetCursorPosX();
    const bool isOpen = ImGui::CollapsingHeader(
        "##section", allowsOverlap | (startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0));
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
    const bool entered =
        inputText("##text", hint, text,
                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ui.mark(id);
    showTip(std::string("Type a new ") + id + ", and press Enter");
    return entered && text != present ? std::optional(text) : std::nullopt;
}

void drawActorHead(UiContext& ui, const std::string& handle, const host::Value& info) {
    const IdScope scope(handle);  // So that what is being typed never goes to another actor.
    bool active = isTrue(info, "active");
    if (ImGui::Checkbox("##active", &active)) {
        ui.queue({"active", handle, formatBool(active)});
    }
    ui.mark("active");
    showTip("Active");
    ImGui::SameLine();
    const float buttons = em(8.6F);
    if (const auto name =
            editedText(ui, "name", "No name", textOf(info, "name"), -buttons - em(0.5F))) {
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
    showFitted(handle + "   " + textOf(info, "archetype") +
                   (active && !isTrue(info, "live") ? " (withheld)" : ""),
               palette::dim, ImGui::GetContentRegionAvail().x - buttons - em(0.5F));
    ImGui::SameLine(end - buttons);
    if (const auto layer =
            editedText(ui, "layer", "Default layer", textOf(info, "layer"), -FLT_MIN)) {
        ui.queue({"layer", handle, *layer});
    }
}

void drawParked(UiContext& ui, std::span<const host::Value> parked) {
    const IdScope scope("parked");
    if (!parked.empty() && sectionBar(ui, "Parked", 0)) {
        showWrapped("Kept until a plugin declares them again.", palette::dim);
        for (const host::Value& each : parked) {
            const std::string field = textOf(each, "field");
            showWrapped(textOf(each, "type") + (field.empty() ? "" : ".") + field,
                        palette::warning);
            showWrapped(host::toJson(memberOrNull(each, "value")), palette::dim);
        }
    }
}

void queueWrite(UiContext& ui, std::initializer_list<std::string_view> words,
                const ValueEditor::Edit& edit) {
    host::Value json = edit.value;
    if (edit.before) {
        json = host::Value::Object{{"was", *edit.before}, {"now", edit.value}};
    }
    ui.queueDragged((edit.before ? "amend " : "") + tools::commandLine(words) + " " +
                    host::toJson(json));
}

/// Edits the value that a query gives, once that and its schema have come.
std::optional<ValueEditor::Edit> editAnswer(UiContext& ui, ValueEditor& editor,
                                            const std::string& query, std::string_view subject,
                                            std::string_view type) {
    const host::Schema* schema = ui.schemaOf(type);
    const UiContext::Answer* answer = ui.ask(query, query);
    if (answer != nullptr && !answer->reply) {
        showWrapped(answer->reply.error().message, palette::error);
    }
    return answer != nullptr && answer->reply && schema != nullptr
               ? editor.draw(ui, subject, *schema, *answer->reply, ui.isBehind(query))
               : std::nullopt;
}

}  // namespace

void Inspector::drawActor(UiContext& ui) {
    ui.selection();
    const std::string handle = ui.selected();
    if (handle.empty()) {
        showWrapped("Select an actor.", palette::dim);
        return;
    }
    const std::string query = tools::commandLine({"describe", handle});
    const UiContext::Answer* answer = ui.ask(query, query);
    const host::Value& slots = ui.valueOf(tools::commandLine({"slots", handle}));
    if (answer == nullptr || !answer->reply) {
        showWrapped(answer != nullptr ? answer->reply.error().message : "", palette::dim);
        return;
    }
    const host::Value& actor = *answer->reply;
    drawActorHead(ui, handle, actor);

    const Pane pane("components");
    for (const host::Value& component : elementsOf(actor, "components")) {
        drawComponent(ui, handle, component);
    }
    for (const host::Value& slot : elementsOf(slots)) {
        const std::string name = textOf(slot, "name");
        const std::string owner = textOf(slot, "owner");
        const IdScope scope(name);
        if (sectionBar(
                ui, name + " " + textOf(slot, "type") + (owner.empty() ? "" : " of " + owner), 0)) {
            drawFields(ui, handle, name, textOf(slot, "type"));
        }
    }
    drawParked(ui, elementsOf(actor, "parked"));
    drawAddMenu(ui, handle, elementsOf(actor, "components"));
}

void Inspector::drawComponent(UiContext& ui, const std::string& handle,
                              const host::Value& component) {
    const std::string type = textOf(component, "type");
    const IdScope scope(type);
    const bool isOpen = sectionBar(ui, type, 2);
    bool enabled = isTrue(component, "enabled");
    if (ImGui::Checkbox("##enabled", &enabled)) {
        ui.queue({"enable", handle, type, formatBool(enabled)});
    }
    ui.mark(type + " switch");
    showTip("Its own switch");
    ImGui::SameLine(0, em(0.2F));
    if (ImGui::Button("×", {ImGui::GetFrameHeight(), 0})) {
        ui.queue({"remove", handle, type});
    }
    ui.mark(type + " remove");
    showTip("Remove it");
    if (isOpen) {
        drawFields(ui, handle, type, type);
    }
}

void Inspector::drawFields(UiContext& ui, const std::string& handle, std::string_view name,
                           std::string_view type) {
    const IdScope scope(handle);  // So that what is being typed never goes to another actor.
    if (const auto edit =
            editAnswer(ui, components_, tools::commandLine({"get", handle, name}), name, type)) {
        queueWrite(ui, {"set", handle, name, edit->path}, *edit);
    }
}

void Inspector::drawAddMenu(UiContext& ui, const std::string& handle,
                            std::span<const host::Value> present) {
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
    inputText("##wanted", "Search", wanted_);
    const ImGuiTextFilter filter(wanted_.c_str());
    for (const host::Value& name : elementsOf(ui.valueOf("types"), "components")) {
        const std::string type = textOf(name);
        const auto isIt = [&](const host::Value& each) { return textOf(each, "type") == type; };
        if (filter.PassFilter(type.c_str()) && std::ranges::none_of(present, isIt)) {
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
    for (const host::Value& name : elementsOf(ui.valueOf("types"), "resources")) {
        const std::string type = textOf(name);
        const host::Schema* schema = ui.schemaOf(type);
        const auto isTransient = [](const host::Schema& part) {
            return part.kind == host::Schema::Kind::transient;
        };
        const IdScope scope(type);
        if (schema == nullptr || std::ranges::all_of(schema->parts, isTransient) ||
            !sectionBar(ui, type, 0)) {
            continue;
        }
        if (const auto edit =
                editAnswer(ui, resources_, tools::commandLine({"resource", type}), type, type)) {
            queueWrite(ui, {"resource", type, edit->path}, *edit);
        }
    }
}

}  // namespace graft::panels
