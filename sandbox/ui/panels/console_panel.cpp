#include "ui/panels/console_panel.hpp"

#include "console/console_line.hpp"
#include "ui/widgets.hpp"

#include <graft/host/json.hpp>

#include <imgui_stdlib.h>

namespace graft::sandbox {

int ConsolePanel::recall(ImGuiInputTextCallbackData* data) {
    ConsolePanel& self = *static_cast<ConsolePanel*>(data->UserData);
    self.back_ = data->EventKey == ImGuiKey_UpArrow
                     ? std::min(self.back_ + 1, self.typed_.size())
                     : self.back_ - std::min<std::size_t>(self.back_, 1);
    data->DeleteChars(0, data->BufTextLen);
    data->InsertChars(0,
                      self.back_ != 0 ? self.typed_[self.typed_.size() - self.back_].c_str() : "");
    return 0;
}

void ConsolePanel::draw(UiContext& ui) {
    if (std::exchange(exchanges_, ui.countExchanges()) != ui.countExchanges()) {
        lines_.clear();
        for (const auto& [line, reply] : ui.exchanges()) {
            lines_.emplace_back("> " + line, palette::accent);
            if (!reply || !reply->isNull()) {
                lines_.emplace_back(reply ? host::toJson(*reply) : reply.error().message,
                                    reply ? palette::plain : palette::error);
            }
        }
    }
    ImGui::PushFont(fontOf(Font::code));
    {
        const Pane pane("exchanges", {0, -ImGui::GetFrameHeightWithSpacing()});
        for (const auto& [text, colour] : lines_) {
            showWrapped(text, colour);
        }
        followEnd();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered = ImGui::InputTextWithHint(
        "##line", "A command; help lists them", &line_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory, recall, this);
    ui.mark("command");
    if (entered && !trimmed(line_).empty()) {
        typed_.push_back(std::exchange(line_, {}));
        back_ = 0;
        ui.queueLine(typed_.back());
        ImGui::SetKeyboardFocusHere(-1);
    }
    ImGui::PopFont();
}

}  // namespace graft::sandbox
