#include "ui/viewport/viewport.hpp"

#include "ui/viewport/hud.hpp"
#include "ui/viewport/painter.hpp"
#include "ui/viewport/wireframes.hpp"
#include "ui/widgets.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

bool takesInput(const UiContext& ui) {
    return !ui.game().isHeld() && ui.world().getResource(typeName<core::Input>(), "wheel");
}

}  // namespace

bool canDraw(const UiContext& ui) {
    return static_cast<bool>(ui.survey().schemaOf(typeName<core::Shape>()));
}

void Viewport::draw(UiContext& ui, Media& media) {
    scenery_.beginReading(ui.world(), ui.game().isHeld());
    const CameraView camera = scenery_.camera();
    // The controls have a strip above the picture, so that they cover nothing of the game.
    ImGui::SetCursorPosY(ImGui::GetFrameHeight() + 2 * em(0.2F));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(1.0F, ImGui::GetContentRegionAvail().x),
                      std::max(1.0F, ImGui::GetContentRegionAvail().y)};
    ImGui::InvisibleButton("##world", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    ImGui::SetItemAllowOverlap();
    ui.mark("viewport");
    canvas_ = Canvas(corner, size, camera.centre + pan_, camera.height / zoom_);
    followMouse(ui, camera);
    layout_.drawMenu(ui);
    canvas_ = Canvas(corner, size, camera.centre + pan_, camera.height / zoom_);

    ImGui::PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
    Painter painter(canvas_, scenery_);
    painter.paintGround(ui.game().isHeld());
    painter.paintShapes(ui.selected(), media);
    painter.paintParticles();
    painter.paintCaptions();
    if (showsColliders_) {
        paintWireframes(ui.world(), scenery_, canvas_);
    }
    painter.paintMarker(ui.selected());
    paintHud(ui.world(), canvas_, media);
    ImGui::PopClipRect();
    if (!canDraw(ui)) {
        const char* const hint = "Actors with a core.Transform and a core.Shape are drawn here.";
        const float width = size.x - em(2);
        const ImVec2 extent = ImGui::CalcTextSize(hint, nullptr, false, width);
        ImGui::GetWindowDrawList()->AddText(
            nullptr, 0, {corner.x + (size.x - extent.x) / 2, corner.y + (size.y - extent.y) / 2},
            palette::dim, hint, nullptr, width);
    }
    drawControls(ui, camera, painter.leftOut());
}

bool Viewport::givesGameClickAt(ImVec2 point, const UiContext& ui, bool withControl) const {
    const ImVec2 corner = canvas_.corner();
    return isHovered_ && !withControl && takesInput(ui) && point.x >= corner.x &&
           point.y >= corner.y && point.x < corner.x + canvas_.size().x &&
           point.y < corner.y + canvas_.size().y;
}

void Viewport::followButtons(UiContext& ui) {
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        const ImVec2 moved = ImGui::GetIO().MouseDelta;
        if (!isMoving_) {
            pan_ += Vec3{-moved.x, moved.y, 0} / canvas_.magnification();
        } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
            layout_.drag(ui, scenery_, pointer_);
        }
    }
    const auto isClicked = [](ImGuiMouseButton button) {
        const ImVec2 dragged = ImGui::GetMouseDragDelta(button);
        return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) && dragged.x == 0 &&
               dragged.y == 0;
    };
    if (isClicked(ImGuiMouseButton_Left)) {
        ui.select(scenery_.actorAt(canvas_, pointer_));
    } else if (isClicked(ImGuiMouseButton_Right) && canDraw(ui)) {
        layout_.openMenu(pointer_);
    }
}

void Viewport::followMouse(UiContext& ui, const CameraView& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    isHovered_ = ImGui::IsItemHovered();
    if (!isHovered_ && !ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) {
        return;
    }
    pointer_ = ImGui::IsMousePosValid() ? canvas_.inWorld(io.MousePos) : pointer_;
    if (ImGui::IsItemActivated()) {
        isEditing_ = io.KeyCtrl || !takesInput(ui) || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
        isMoving_ = ui.game().isHeld() && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                    layout_.grab(ui, scenery_, canvas_, pointer_);
    }
    if (isEditing_) {
        followButtons(ui);
    }
    if (isHovered_ && io.MouseWheel != 0) {
        // The point under the mouse stays there.
        const float next = std::clamp(zoom_ * std::pow(1.2F, io.MouseWheel), 1e-3F, 100.0F);
        const Vec3 way = pointer_ - camera.centre - pan_;
        pan_ += Vec3{way.x, way.y, 0} * (1 - zoom_ / next);
        zoom_ = next;
    }
}

void Viewport::drawControls(UiContext& ui, const CameraView& camera, std::size_t leftOut) {
    const ImVec2 corner = ImGui::GetWindowPos();
    ImGui::SetCursorScreenPos({corner.x + em(0.4F), corner.y + em(0.2F)});
    ImGui::BeginGroup();
    ImGui::Checkbox("Colliders", &showsColliders_);
    ui.mark("colliders");
    if (ui.game().isHeld()) {
        ImGui::SameLine();
        layout_.drawControls(ui);
    }
    if (const std::optional<core::Transform> pose = scenery_.poseOf(ui.selected());
        pose && core::isFinite(pose->position) && !canvas_.shows(pose->position, 0)) {
        ImGui::SameLine();
        pan_ = ImGui::Button("Find selected") ? pose->position - camera.centre : pan_;
    }
    if (pan_ != Vec3{} || zoom_ != 1) {
        ImGui::SameLine();
        if (ImGui::Button("Reset view")) {
            pan_ = {};
            zoom_ = 1;
        }
        ui.mark("reset view");
    }
    if (leftOut != 0) {
        ImGui::SameLine();
        showText(std::to_string(leftOut) + " not drawn", palette::warning);
    }
    ImGui::EndGroup();

    const char* const hint =
        takesInput(ui) ? "Ctrl-click selects" : "Drag moves or pans, right-click places";
    const float start = corner.x + canvas_.size().x - ImGui::CalcTextSize(hint).x - em(0.5F);
    if (start > ImGui::GetItemRectMax().x + em(1)) {
        ImGui::GetWindowDrawList()->AddText({start, corner.y + em(0.4F)}, palette::dim, hint);
    }
}

host::Value Viewport::describe() const {
    const ImVec2 corner = canvas_.corner();
    const Vec3 centre =
        canvas_.inWorld({corner.x + canvas_.size().x / 2, corner.y + canvas_.size().y / 2});
    return host::Value::Object{
        {"x", centre.x}, {"y", centre.y}, {"height", canvas_.size().y / canvas_.magnification()}};
}

}  // namespace graft::sandbox
