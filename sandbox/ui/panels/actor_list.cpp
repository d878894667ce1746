#include "ui/panels/actor_list.hpp"

#include "console/references.hpp"
#include "ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace graft::sandbox {
namespace {

void drawSpawnMenu(UiContext& ui) {
    if (ImGui::Button("+", {ImGui::GetFrameHeight(), 0})) {
        ImGui::OpenPopup("##spawn");
    }
    ui.mark("spawn");
    showTip("Spawn an actor");
    if (beginPopup("##spawn")) {
        for (const std::string& archetype : ui.survey().names().archetypes) {
            if (choice(archetype)) {
                ui.queue({"spawn", archetype});
            }
            ui.mark("spawn " + archetype);
        }
        ImGui::Separator();
        if (choice("With no archetype")) {
            ui.queue({"spawn", ""});
        }
        ImGui::EndPopup();
    }
}

void drawActorRow(UiContext& ui, GraftActor actor) {
    const std::string handle = ui.handleOf(actor);
    const IdScope scope(handle);
    const float start = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##actor", actor == ui.selected())) {
        ui.select(actor);
    }
    const host::Result<host::Survey::ActorInfo> info = ui.survey().describe(actor);
    const std::string label = ui.labelOf(actor);
    ui.mark("actor " + label);
    ImGui::SameLine(start);
    showFitted(label, info && info->live ? palette::plain : palette::dim);
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x > em(2)) {
        showFitted(info ? info->archetype : "gone", palette::dim);
    } else {
        ImGui::NewLine();
    }
}

}  // namespace

void ActorList::draw(UiContext& ui) {
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
    bool changed = ImGui::InputTextWithHint("##search", "Search actors", &text_);
    ui.mark("search");
    ImGui::SameLine();
    drawSpawnMenu(ui);
    changed = drawLayers(ui) || changed;
    searchIfDue(ui, changed);
    ImGui::Separator();
    showText((actors_.size() != total_ ? std::to_string(actors_.size()) + " of " : "") +
                 std::to_string(total_) + (total_ == 1 ? " actor" : " actors"),
             palette::dim);
    const Pane pane("rows");
    drawRows(ui);
}

void ActorList::searchIfDue(const UiContext& ui, bool wasChanged) {
    constexpr std::size_t actorsAFrame = 4000;
    const bool wasAsked = std::exchange(exchanges_, ui.countExchanges()) != ui.countExchanges();
    if (!wasChanged && !wasAsked &&
        static_cast<std::size_t>(framesAgo_++) < total_ / actorsAFrame) {
        return;
    }
    framesAgo_ = 0;
    actors_ = searchActors(ui.game(), text_, layer_);
    layers_ = ui.survey().layers();
    total_ = 0;
    for (const host::Survey::LayerInfo& layer : layers_) {
        total_ += layer.actors;
    }
}

bool ActorList::drawLayers(UiContext& ui) {
    constexpr std::size_t mostInView = 6;
    if (layers_.size() <= 1) {
        return std::exchange(layer_, std::nullopt).has_value();
    }
    bool changed = false;
    const float height = static_cast<float>(std::min(layers_.size(), mostInView)) *
                         ImGui::GetFrameHeightWithSpacing();
    const Pane pane("layers", {0, height - ImGui::GetStyle().ItemSpacing.y});
    for (host::Survey::LayerInfo& layer : layers_) {
        const IdScope scope(layer.name);
        if (ImGui::Checkbox("##presented", &layer.presented)) {
            ui.queue({"present", layer.name, formatBool(layer.presented)});
        }
        ui.mark("present " + layer.name);
        showTip("Whether the layer is presented");
        ImGui::SameLine();
        const std::string label = layer.name.empty() ? "Default layer" : layer.name;
        if (choice(label + "  (" + std::to_string(layer.actors) + ")", layer_ == layer.name,
                   "layer")) {
            layer_ = layer_ == layer.name ? std::nullopt : std::optional(layer.name);
            changed = true;
        }
        ui.mark("layer " + layer.name);
        showTip("List only this layer");
    }
    return changed;
}

void ActorList::drawRows(UiContext& ui) {
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    if (std::exchange(scrolledTo_, ui.selected()) != ui.selected()) {
        const auto found = std::ranges::find(actors_, scrolledTo_);
        const float top = static_cast<float>(found - actors_.begin()) * rowHeight;
        if (found != actors_.end() &&
            (top < ImGui::GetScrollY() ||
             top + rowHeight > ImGui::GetScrollY() + ImGui::GetWindowHeight())) {
            ImGui::SetScrollY(top - ImGui::GetWindowHeight() / 2);
        }
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(actors_.size()), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            drawActorRow(ui, actors_[static_cast<std::size_t>(row)]);
        }
    }
}

}  // namespace graft::sandbox
