#include "actor_list.hpp"

#include "console/references.hpp"
#include "widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace graft::sandbox {
namespace {

void drawSpawner(Desk& desk) {
    if (ImGui::Button("+", {ImGui::GetFrameHeight(), 0})) {
        ImGui::OpenPopup("##spawn");
    }
    desk.mark("spawn");
    showTip("Spawn an actor");
    if (beginPopup("##spawn")) {
        for (const std::string& archetype : desk.survey().names().archetypes) {
            if (choice(archetype)) {
                desk.ask({"spawn", archetype});
            }
            desk.mark("spawn " + archetype);
        }
        ImGui::Separator();
        if (choice("With no archetype")) {
            desk.ask({"spawn", ""});
        }
        ImGui::EndPopup();
    }
}

void drawActorRow(Desk& desk, GraftActor actor) {
    const std::string handle = desk.handleOf(actor);
    const IdScope scope(handle);
    const float start = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##actor", actor == desk.selected())) {
        desk.select(actor);
    }
    const host::Result<host::Survey::ActorInfo> info = desk.survey().describe(actor);
    const std::string label = desk.labelOf(actor);
    desk.mark("actor " + label);
    ImGui::SameLine(start);
    showFitted(label, info && info->live ? ink::plain : ink::dim);
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x > em(2)) {
        showFitted(info ? info->archetype : "gone", ink::dim);
    } else {
        ImGui::NewLine();
    }
}

}  // namespace

void ActorList::draw(Desk& desk) {
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
    bool changed = ImGui::InputTextWithHint("##search", "Search actors", &text_);
    desk.mark("search");
    ImGui::SameLine();
    drawSpawner(desk);
    changed = drawLayers(desk) || changed;
    searchIfDue(desk, changed);
    ImGui::Separator();
    showText((actors_.size() != total_ ? std::to_string(actors_.size()) + " of " : "") +
                 std::to_string(total_) + (total_ == 1 ? " actor" : " actors"),
             ink::dim);
    const Pane pane("rows");
    drawRows(desk);
}

void ActorList::searchIfDue(const Desk& desk, bool wasChanged) {
    constexpr std::size_t actorsAFrame = 4000;
    const bool wasAsked = std::exchange(exchanges_, desk.countExchanges()) != desk.countExchanges();
    if (!wasChanged && !wasAsked &&
        static_cast<std::size_t>(framesAgo_++) < total_ / actorsAFrame) {
        return;
    }
    framesAgo_ = 0;
    actors_ = searchActors(desk.game(), text_, layer_);
    layers_ = desk.survey().layers();
    total_ = 0;
    for (const host::Survey::LayerInfo& layer : layers_) {
        total_ += layer.actors;
    }
}

bool ActorList::drawLayers(Desk& desk) {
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
            desk.ask({"present", layer.name, spelled(layer.presented)});
        }
        desk.mark("present " + layer.name);
        showTip("Whether the layer is presented");
        ImGui::SameLine();
        const std::string label = layer.name.empty() ? "Default layer" : layer.name;
        if (choice(label + "  (" + std::to_string(layer.actors) + ")", layer_ == layer.name,
                   "layer")) {
            layer_ = layer_ == layer.name ? std::nullopt : std::optional(layer.name);
            changed = true;
        }
        desk.mark("layer " + layer.name);
        showTip("List only this layer");
    }
    return changed;
}

void ActorList::drawRows(Desk& desk) {
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    if (std::exchange(revealed_, desk.selected()) != desk.selected()) {
        const auto found = std::ranges::find(actors_, revealed_);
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
            drawActorRow(desk, actors_[static_cast<std::size_t>(row)]);
        }
    }
}

}  // namespace graft::sandbox
