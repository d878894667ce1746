#include "ui/panels/actor_list.hpp"

#include "console/references.hpp"
#include "ui/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <climits>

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

/// What a scene says of the layer. Its checkbox only shows or hides it while editing.
void drawLayerMenu(UiContext& ui, const std::string& layer) {
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        ImGui::OpenPopup("##layer");
    }
    if (!beginPopup("##layer")) {
        return;
    }
    for (const bool presented : {true, false}) {
        const char* const label = presented ? "Presented at the start" : "Withheld at the start";
        if (choice(label)) {
            ui.queue({"present", layer, formatBool(presented)});
        }
        ui.mark(label);
    }
    ImGui::EndPopup();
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
    rows_ = rowsOf(ui.survey(), actors_, folded_);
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
            ui.queue({"peek", layer.name, formatBool(layer.presented)});
        }
        ui.mark("present " + layer.name);
        showTip("Show the layer. This is no edit of the scene");
        ImGui::SameLine();
        const std::string label = layer.name.empty() ? "Default layer" : layer.name;
        if (choice(label + "  (" + std::to_string(layer.actors) + ")", layer_ == layer.name,
                   "layer")) {
            layer_ = layer_ == layer.name ? std::nullopt : std::optional(layer.name);
            changed = true;
        }
        ui.mark("layer " + layer.name);
        showTip("List only this layer. Right-click to say how it starts");
        drawLayerMenu(ui, layer.name);
    }
    return changed;
}

void ActorList::drawRows(UiContext& ui) {
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    if (std::exchange(scrolledTo_, ui.selected()) != ui.selected()) {
        // The selection is not to hide in a folded parent. The bound is for a cycle.
        auto info = ui.survey().describe(scrolledTo_);
        for (std::size_t step = 0; info && step < actors_.size(); ++step) {
            framesAgo_ = folded_.erase(info->parent) != 0 ? INT_MAX / 2 : framesAgo_;
            info = ui.survey().describe(info->parent);
        }
        const auto found = std::ranges::find(rows_, scrolledTo_, &ActorRow::actor);
        const float top = static_cast<float>(found - rows_.begin()) * rowHeight;
        if (found != rows_.end() &&
            (top < ImGui::GetScrollY() ||
             top + rowHeight > ImGui::GetScrollY() + ImGui::GetWindowHeight())) {
            ImGui::SetScrollY(top - ImGui::GetWindowHeight() / 2);
        }
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            if (drawRow(ui, rows_[static_cast<std::size_t>(row)])) {
                framesAgo_ = INT_MAX / 2;
            }
        }
    }
}

bool ActorList::drawRow(UiContext& ui, const ActorRow& row) {
    constexpr unsigned deepestIndent = 6;
    const IdScope scope(ui.handleOf(row.actor));
    const float indent = em(0.9F) * static_cast<float>(std::min(row.depth, deepestIndent));
    const float start = ImGui::GetCursorPosX() + indent + em(0.9F);
    const ImVec2 arrow{ImGui::GetCursorScreenPos().x + indent, ImGui::GetCursorScreenPos().y};
    const bool isClicked = ImGui::Selectable("##actor", row.actor == ui.selected());
    const float mouse = ImGui::GetIO().MousePos.x - arrow.x;
    const bool folds = isClicked && row.hasChildren && mouse >= 0 && mouse < em(0.9F);
    if (folds && folded_.erase(row.actor) == 0) {
        folded_.insert(row.actor);
    } else if (isClicked && !folds) {
        ui.select(row.actor);
    }
    const host::Result<host::Survey::ActorInfo> info = ui.survey().describe(row.actor);
    const std::string label = ui.labelOf(row.actor);
    ui.mark("actor " + label);
    if (row.hasChildren) {
        const auto at = [&](float x, float y) {
            return ImVec2(arrow.x + x * ImGui::GetFontSize(), arrow.y + y * ImGui::GetFontSize());
        };
        const bool isFolded = folded_.contains(row.actor);
        ImGui::GetWindowDrawList()->AddTriangleFilled(
            isFolded ? at(0.2F, 0.25F) : at(0.1F, 0.35F),
            isFolded ? at(0.6F, 0.5F) : at(0.65F, 0.35F),
            isFolded ? at(0.2F, 0.75F) : at(0.375F, 0.75F), palette::dim);
    }
    ImGui::SameLine(start);
    showFitted(label, info && info->live ? palette::plain : palette::dim);
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x > em(2)) {
        showFitted(info ? info->archetype : "gone", palette::dim);
    } else {
        ImGui::NewLine();
    }
    return folds;
}

}  // namespace graft::sandbox
