#include "ui/viewport/layout_tool.hpp"

#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace graft::sandbox {
namespace {

constexpr const char* placeMenu = "##place";

/// Rounded, so that a scene gets no long fractions.
host::Value pointOf(Vec3 point) {
    const auto tidy = [](float part) { return std::round(double{part} * 1000) / 1000 + 0.0; };
    return host::Value::Object{{"x", tidy(point.x)}, {"y", tidy(point.y)}};
}

/// A part of a prefab's instance stands for the instance, unless it has been selected. A child also
/// stands for a selected ancestor.
GraftActor actorToDrag(const UiContext& ui, GraftActor hit) {
    const host::Survey survey = ui.survey();
    GraftActor instance = 0;
    GraftActor each = hit;
    for (int level = 0; level < core::mostAncestors && survey.describe(each); ++level) {
        if (each == ui.selected()) {
            return each;
        }
        instance = instance == 0 && !survey.asPrefabChild(each) ? each : instance;
        each = survey.describe(each)->parent;
    }
    return instance;
}

}  // namespace

Vec3 LayoutTool::snapped(Vec3 point) const {
    return snaps_ ? Vec3{std::round(point.x / step_) * step_, std::round(point.y / step_) * step_,
                         point.z}
                  : point;
}

bool LayoutTool::grab(const UiContext& ui, Scenery& scenery, const Canvas& canvas, Vec3 point) {
    actor_ = actorToDrag(ui, scenery.actorAt(canvas, point));
    const std::optional<core::Transform> pose = scenery.poseOf(actor_);
    if (!pose || !core::isFinite(pose->position)) {
        return false;
    }
    position_ = pose->position;
    offset_ = position_ - point;
    return true;
}

void LayoutTool::drag(UiContext& ui, const Scenery& scenery, Vec3 point) {
    const host::Result<host::Survey::ActorInfo> info = ui.survey().describe(actor_);
    const Vec3 next = snapped(point + offset_);
    if (!info || std::exchange(position_, next) == next) {
        return;
    }
    const host::Value local =
        pointOf(core::intoSpace(scenery.poseOf(info->parent).value_or(core::Transform{}), next));
    ui.select(actor_);
    ui.queueDragged({"set", ui.handleOf(actor_), typeName<core::Transform>(), "position"}, &local);
}

void LayoutTool::openMenu(Vec3 point) {
    menuPoint_ = snapped(point);
    ImGui::OpenPopup(placeMenu);
}

void LayoutTool::drawMenu(UiContext& ui) const {
    if (!beginPopup(placeMenu)) {
        return;
    }
    std::vector<std::string> kinds = ui.survey().names().archetypes;
    std::stable_partition(kinds.begin(), kinds.end(),
                          [&](const std::string& kind) { return ui.survey().isPrefab(kind); });
    showText(kinds.empty() ? "There is no prefab or archetype" : "Place here", palette::dim);
    for (const std::string& kind : kinds) {
        if (choice(kind)) {
            const host::Value point = pointOf(menuPoint_);
            ui.queue({"place", kind}, &point);
        }
        ui.mark("place " + kind);
    }
    ImGui::EndPopup();
}

void LayoutTool::drawControls(UiContext& ui) {
    ImGui::Checkbox("Grid", &snaps_);
    ui.mark("grid");
    showTip("Dragging and placing keep to the grid");
    if (snaps_) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(2.8F));
        ImGui::DragFloat("##step", &step_, 0.01F, 0.01F, 100, "%.2f", ImGuiSliderFlags_AlwaysClamp);
        ui.mark("grid step");
        showTip("The grid's step");
    }
}

}  // namespace graft::sandbox
