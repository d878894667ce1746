#include "ui/viewport/layout_tool.hpp"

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

Vec3 vectorIn(const host::Value& object, std::string_view name) {
    const auto part = [&](const char* axis) {
        return static_cast<float>(numberOf(memberOrNull(object, name), axis));
    };
    return {part("x"), part("y"), part("z")};
}

}  // namespace

Vec3 LayoutTool::snapped(Vec3 point) const {
    return snaps_ ? Vec3{std::round(point.x / step_) * step_, std::round(point.y / step_) * step_,
                         point.z}
                  : point;
}

bool LayoutTool::grab(const host::Value& picked, Vec3 point) {
    const host::Value& space = memberOrNull(picked, "space");
    actor_ = textOf(picked, "drags");
    space_ = {vectorIn(space, "position"), vectorIn(space, "rotation"), vectorIn(space, "scale")};
    position_ = vectorIn(picked, "position");
    offset_ = position_ - point;
    return !actor_.empty();
}

void LayoutTool::drag(UiContext& ui, Vec3 point) {
    const Vec3 next = snapped(point + offset_);
    if (std::exchange(position_, next) == next) {
        return;
    }
    const host::Value local = pointOf(core::intoSpace(space_, next));
    if (ui.selected() != actor_) {
        ui.select(actor_);
    }
    ui.queueDragged({"set", actor_, typeName<core::Transform>(), "position"}, &local);
}

void LayoutTool::openMenu(Vec3 point) {
    menuPoint_ = snapped(point);
    ImGui::OpenPopup(placeMenu);
}

void LayoutTool::drawMenu(UiContext& ui) const {
    if (!beginPopup(placeMenu)) {
        return;
    }
    const host::Value& types = ui.valueOf("types");
    std::vector<std::string> kinds;
    for (const host::Value& name : elementsOf(types, "archetypes")) {
        kinds.push_back(textOf(name));
    }
    std::stable_partition(kinds.begin(), kinds.end(), [&](const std::string& kind) {
        return std::ranges::count(elementsOf(types, "prefabs"), host::Value(kind)) != 0;
    });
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
