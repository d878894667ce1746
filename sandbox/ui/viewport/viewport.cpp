#include "ui/viewport/viewport.hpp"

#include "ui/viewport/hud.hpp"
#include "ui/viewport/painter.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::sandbox {

void Viewport::askForPicture(UiContext& ui, ImVec2 size) {
    // A game that runs in another process spends at most a twentieth of its time on pictures.
    constexpr double timesItsCost = 20;
    if (isLocal_ || ui.game().isHeld || ImGui::GetTime() >= nextPictureAt_) {
        ++picturesDue_;
    }
    const host::Value request = host::Value::Object{{"width", size.x},
                                                    {"height", size.y},
                                                    {"x", pan_.x},
                                                    {"y", pan_.y},
                                                    {"zoom", zoom_},
                                                    {"selected", ui.selected()},
                                                    {"colliders", showsColliders_}};
    const UiContext::Answer* answer = ui.ask("view", "view " + host::toJson(request), picturesDue_);
    if (answer != nullptr && std::exchange(serial_, answer->serial) != answer->serial) {
        hasPicture_ = static_cast<bool>(answer->reply);
        picture_ = hasPicture_ ? tools::pictureIn(*answer->reply) : tools::Picture();
        nextPictureAt_ = ImGui::GetTime() +
                         (hasPicture_ ? timesItsCost * numberOf(*answer->reply, "seconds") : 0);
    }
}

void Viewport::draw(UiContext& ui, Media& media) {
    // The controls have a strip above the picture, so that they cover nothing of the game.
    ImGui::SetCursorPosY(ImGui::GetFrameHeight() + 2 * em(0.2F));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(1.0F, ImGui::GetContentRegionAvail().x),
                      std::max(1.0F, ImGui::GetContentRegionAvail().y)};
    ImGui::InvisibleButton("##world", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    ui.mark("viewport");
    const auto placeCanvas = [&] {
        canvas_ =
            Canvas(corner, size, picture_.camera.centre + pan_, picture_.camera.height / zoom_);
        if ((isHovered_ || ImGui::IsItemActive()) && ImGui::IsMousePosValid()) {
            pointer_ = canvas_.inWorld(ImGui::GetIO().MousePos);
        }
    };
    isHovered_ = ImGui::IsItemHovered();
    takesInput_ = isLocal_ && !ui.game().isHeld && picture_.hasShapes;
    placeCanvas();
    followMouse(ui);
    askForPicture(ui, size);
    placeCanvas();
    layout_.drawMenu(ui);

    ImGui::PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
    Painter painter(canvas_, picture_);
    painter.paintGround(ui.game().isHeld);
    painter.paintShapes(media);
    painter.paintParticles();
    painter.paintCaptions();
    painter.paintWires();
    painter.paintMarker();
    paintHud(picture_, canvas_, media);
    ImGui::PopClipRect();
    if (hasNothingToDraw()) {
        const char* const hint = "Actors with a core.Transform and a core.Shape are drawn here.";
        const float width = size.x - em(2);
        const ImVec2 extent = ImGui::CalcTextSize(hint, nullptr, false, width);
        ImGui::GetWindowDrawList()->AddText(
            nullptr, 0, {corner.x + (size.x - extent.x) / 2, corner.y + (size.y - extent.y) / 2},
            palette::dim, hint, nullptr, width);
    }
    drawControls(ui);
}

bool Viewport::givesGameClickAt(ImVec2 point, bool withControl) const {
    const ImVec2 corner = canvas_.corner();
    return isHovered_ && !withControl && takesInput_ && point.x >= corner.x &&
           point.y >= corner.y && point.x < corner.x + canvas_.size().x &&
           point.y < corner.y + canvas_.size().y;
}

void Viewport::pick(UiContext& ui, std::function<void(const host::Value&)> take) const {
    const host::Value request =
        host::Value::Object{{"x", pointer_.x},
                            {"y", pointer_.y},
                            {"reach", ImGui::GetFontSize() / canvas_.magnification()},
                            {"selected", ui.selected()}};
    ui.request("pick " + host::toJson(request), [take = std::move(take)](const Reply& reply) {
        take(reply ? *reply : host::Value());
    });
}

void Viewport::followButtons(UiContext& ui) {
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
        const ImVec2 moved = ImGui::GetIO().MouseDelta;
        if (drag_ == Drag::pans) {
            pan_ += Vec3{-moved.x, moved.y, 0} / canvas_.magnification();
        } else if (drag_ == Drag::moves && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
            layout_.drag(ui, pointer_);
        }
    }
    const auto isClicked = [](ImGuiMouseButton button) {
        const ImVec2 dragged = ImGui::GetMouseDragDelta(button);
        return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) && dragged.x == 0 &&
               dragged.y == 0;
    };
    if (isClicked(ImGuiMouseButton_Left)) {
        pick(ui, [&ui](const host::Value& picked) { ui.select(textOf(picked, "actor")); });
    } else if (isClicked(ImGuiMouseButton_Right) && picture_.hasShapes) {
        layout_.openMenu(pointer_);
    }
}

void Viewport::followMouse(UiContext& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!isHovered_ && !ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) {
        return;
    }
    if (ImGui::IsItemActivated()) {
        isEditing_ = io.KeyCtrl || !takesInput_ || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
        const bool mayMove = ui.game().isHeld && ImGui::IsMouseDown(ImGuiMouseButton_Left);
        drag_ = mayMove ? Drag::nothing : Drag::pans;
        if (mayMove) {
            pick(ui, [this, point = pointer_](const host::Value& picked) {
                drag_ = layout_.grab(picked, point) ? Drag::moves : Drag::pans;
            });
        }
    }
    if (isEditing_) {
        followButtons(ui);
    }
    if (isHovered_ && io.MouseWheel != 0) {
        // The point under the mouse stays there.
        const float next = std::clamp(zoom_ * std::pow(1.2F, io.MouseWheel), 1e-3F, 100.0F);
        const Vec3 way = pointer_ - picture_.camera.centre - pan_;
        pan_ += Vec3{way.x, way.y, 0} * (1 - zoom_ / next);
        zoom_ = next;
    }
}

void Viewport::drawControls(UiContext& ui) {
    const ImVec2 corner = ImGui::GetWindowPos();
    ImGui::SetCursorScreenPos({corner.x + em(0.4F), corner.y + em(0.2F)});
    ImGui::BeginGroup();
    ImGui::Checkbox("Colliders", &showsColliders_);
    ui.mark("colliders");
    if (ui.game().isHeld) {
        ImGui::SameLine();
        layout_.drawControls(ui);
    }
    if (picture_.selectedAt && !canvas_.shows(*picture_.selectedAt, 0)) {
        ImGui::SameLine();
        pan_ =
            ImGui::Button("Find selected") ? *picture_.selectedAt - picture_.camera.centre : pan_;
    }
    if (pan_ != Vec3{} || zoom_ != 1) {
        ImGui::SameLine();
        if (ImGui::Button("Reset view")) {
            pan_ = {};
            zoom_ = 1;
        }
        ui.mark("reset view");
    }
    if (picture_.leftOut != 0) {
        ImGui::SameLine();
        showText(std::to_string(picture_.leftOut) + " not drawn", palette::warning);
    }
    ImGui::EndGroup();

    const char* const hint = takesInput_        ? "Ctrl-click selects"
                             : ui.game().isHeld ? "Drag moves or pans, right-click places"
                                                : "Drag pans, right-click places";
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
