#include "console_panel.hpp"

#include <graft/host/json.hpp>
#include <graft/panels/widgets.hpp>

#include <algorithm>

namespace graft::panels {

void ConsolePanel::recall(ImGuiInputTextCallbackData& data) {
    back_ = data.EventKey == ImGuiKey_UpArrow ? std::min(back_ + 1, typed_.size())
                                              : back_ - std::min<std::size_t>(back_, 1);
    data.DeleteChars(0, data.BufTextLen);
    data.InsertChars(0, back_ != 0 ? typed_[typed_.size() - back_].c_str() : "");
}

void ConsolePanel::draw(UiContext& ui, const Settings& settings) {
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
    const FontScope font(settings.codeFont);
    {
        const Pane pane("exchanges", {0, -ImGui::GetFrameHeightWithSpacing()});
        for (const auto& [text, colour] : lines_) {
            showWrapped(text, colour);
        }
        followEnd();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered =
        inputText("##line", "A command; help lists them", line_,
                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory,
                  [this](ImGuiInputTextCallbackData& data) { recall(data); });
    ui.mark("command");
    if (entered && !tools::trimmed(line_).empty()) {
        typed_.push_back(std::exchange(line_, {}));
        back_ = 0;
        ui.queueLine(typed_.back());
        ImGui::SetKeyboardFocusHere(-1);
    }
}

}  // namespace graft::panels
