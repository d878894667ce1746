#include "actor_list.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {
namespace {

void drawSpawnMenu(UiContext& ui) {
    if (ImGui::Button("+", {ImGui::GetFrameHeight(), 0})) {
        ImGui::OpenPopup("##spawn");
    }
    ui.mark("spawn");
    showTip("Spawn an actor");
    if (beginPopup("##spawn")) {
        for (const host::Value& each : elementsOf(ui.valueOf("types"), "archetypes")) {
            const std::string archetype = textOf(each);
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
    inputText("##search", "Search actors", text_);
    ui.mark("search");
    ImGui::SameLine();
    drawSpawnMenu(ui);
    drawLayers(ui);
    ImGui::Separator();
    std::uint64_t total = 0;
    for (const host::Value& layer : elementsOf(layers_)) {
        total += countOf(layer, "actors");
    }
    showText((found_ != total ? std::to_string(found_) + " of " : "") + std::to_string(total) +
                 (total == 1 ? " actor" : " actors"),
             palette::dim);
    const Pane pane("rows");
    drawRows(ui);
}

void ActorList::drawLayers(UiContext& ui) {
    constexpr std::size_t mostInView = 6;
    const std::span<const host::Value> layers = elementsOf(layers_);
    if (layers.size() <= 1) {
        layer_.reset();
        return;
    }
    const float height = static_cast<float>(std::min(layers.size(), mostInView)) *
                         ImGui::GetFrameHeightWithSpacing();
    const Pane pane("layers", {0, height - ImGui::GetStyle().ItemSpacing.y});
    for (const host::Value& layer : layers) {
        const std::string name = textOf(layer, "name");
        const IdScope scope(name);
        if (bool presented = isTrue(layer, "presented");
            ImGui::Checkbox("##presented", &presented)) {
            ui.queue({"peek", name, formatBool(presented)});
        }
        ui.mark("present " + name);
        showTip("Show the layer. This is no edit of the scene");
        ImGui::SameLine();
        const std::string label = name.empty() ? "Default layer" : name;
        if (choice(label + "  (" + std::to_string(countOf(layer, "actors")) + ")", layer_ == name,
                   "layer")) {
            layer_ = layer_ == name ? std::nullopt : std::optional(name);
        }
        ui.mark("layer " + name);
        showTip("List only this layer. Right-click to say how it starts");
        drawLayerMenu(ui, name);
    }
}

std::string ActorList::requestFor(int first, int count) const {
    host::Value request =
        host::Value::Object{{"search", text_},
                            {"layer", layer_ ? *layer_ : host::Value()},
                            {"folded", host::Value::List(folded_.begin(), folded_.end())},
                            {"first", first},
                            {"count", count}};
    if (isRevealing_) {
        request.set("reveal", revealed_);
    }
    return "page " + host::toJson(request);
}

// The selection is not to hide in a folded parent, nor out of view.
void ActorList::followSelection(const UiContext::Answer& answer, float rowHeight) {
    if (!isRevealing_ || !answer.line.ends_with("\"reveal\":" + host::toJson(revealed_) + "}")) {
        return;
    }
    const host::Value& page = *answer.reply;
    for (const host::Value& parent : elementsOf(page, "hiddenBy")) {
        folded_.erase(textOf(parent));
    }
    isRevealing_ = !elementsOf(page, "hiddenBy").empty();
    const float top = static_cast<float>(countOf(page, "place")) * rowHeight;
    if (!memberOrNull(page, "place").isNull() &&
        (top < ImGui::GetScrollY() ||
         top + rowHeight > ImGui::GetScrollY() + ImGui::GetWindowHeight())) {
        ImGui::SetScrollY(top - ImGui::GetWindowHeight() / 2);
    }
}

void ActorList::drawRows(UiContext& ui) {
    const float rowHeight = ImGui::GetTextLineHeightWithSpacing();
    ui.selection();
    if (std::exchange(revealed_, ui.selected()) != ui.selected()) {
        isRevealing_ = !revealed_.empty();
    }
    const int first = static_cast<int>(ImGui::GetScrollY() / rowHeight);
    const UiContext::Answer* answer = ui.ask(
        "page", requestFor(first, static_cast<int>(ImGui::GetWindowHeight() / rowHeight) + 3));
    if (answer == nullptr || !answer->reply) {
        layers_ = {};
        found_ = 0;
        return;
    }
    const host::Value& page = *answer->reply;
    layers_ = memberOrNull(page, "layers");
    found_ = countOf(page, "found");
    followSelection(*answer, rowHeight);

    // While the list scrolls, the latest page stands in for the one that is on its way.
    const std::span<const host::Value> rows = elementsOf(page, "actors");
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(countOf(page, "rows")), rowHeight);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const auto place = static_cast<std::size_t>(row - first);
            place < rows.size() ? drawRow(ui, rows[place]) : showText("");
        }
    }
}

void ActorList::drawRow(UiContext& ui, const host::Value& row) {
    constexpr std::uint64_t deepestIndent = 6;
    const std::string handle = textOf(row, "handle");
    const bool hasChildren = isTrue(row, "hasChildren");
    const IdScope scope(handle);
    const float indent =
        em(0.9F) * static_cast<float>(std::min(countOf(row, "depth"), deepestIndent));
    const float start = ImGui::GetCursorPosX() + indent + em(0.9F);
    const ImVec2 arrow{ImGui::GetCursorScreenPos().x + indent, ImGui::GetCursorScreenPos().y};
    const bool isClicked = ImGui::Selectable("##actor", handle == ui.selected());
    const float mouse = ImGui::GetIO().MousePos.x - arrow.x;
    const bool folds = isClicked && hasChildren && mouse >= 0 && mouse < em(0.9F);
    if (folds && folded_.erase(handle) == 0) {
        folded_.insert(handle);
    } else if (isClicked && !folds) {
        ui.select(handle);
    }
    const std::string label = textOf(row, "name").empty() ? handle : textOf(row, "name");
    ui.mark("actor " + label);
    if (hasChildren) {
        const auto at = [&](float x, float y) {
            return ImVec2(arrow.x + x * ImGui::GetFontSize(), arrow.y + y * ImGui::GetFontSize());
        };
        const bool isFolded = folded_.contains(handle);
        ImGui::GetWindowDrawList()->AddTriangleFilled(
            isFolded ? at(0.2F, 0.25F) : at(0.1F, 0.35F),
            isFolded ? at(0.6F, 0.5F) : at(0.65F, 0.35F),
            isFolded ? at(0.2F, 0.75F) : at(0.375F, 0.75F), themed(palette::dim));
    }
    ImGui::SameLine(start);
    showFitted(label, isTrue(row, "live") ? palette::plain : palette::dim);
    ImGui::SameLine();
    if (ImGui::GetContentRegionAvail().x > em(2)) {
        showFitted(row.find("archetype") != nullptr ? textOf(row, "archetype") : "gone",
                   palette::dim);
    } else {
        ImGui::NewLine();
    }
}

}  // namespace graft::panels
