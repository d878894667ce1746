#include "notices.hpp"

#include "build_panel.hpp"

#include <algorithm>

namespace graft::panels {

void Notices::collect(UiContext& ui) {
    const auto show = [&](const std::string& text, ImU32 colour) {
        temporary_ = {text, colour, ImGui::GetTime() + (colour == palette::error ? 10 : 3)};
    };
    const std::deque<UiContext::LogLine>& log = ui.log();
    // The first lines are of what happened before the panels were there.
    const bool isFirst = !entries_;
    const std::size_t added = std::min(ui.countLogLines() - entries_.value_or(0), log.size());
    if (!log.empty() || (ui.game().isThere && countOf(ui.game().all, "log") == 0)) {
        entries_ = ui.countLogLines();
    }
    std::for_each(
        log.end() - static_cast<std::ptrdiff_t>(added), log.end(),
        [&](const UiContext::LogLine& entry) {
            // Builds and faults have notices that last, and an indented line is a
            // backtrace's.
            if (entry.level == "error" && entry.source != "build" && !entry.text.starts_with(' ')) {
                show(entry.text, palette::error);
            } else if (!isFirst && (entry.text.starts_with("reloaded ") ||
                                    entry.text.starts_with("applied "))) {
                show(entry.text, palette::good);
            }
        });
    const std::size_t asked =
        std::min(ui.countExchanges() - std::exchange(exchanges_, ui.countExchanges()),
                 ui.exchanges().size());
    std::for_each(ui.exchanges().end() - static_cast<std::ptrdiff_t>(asked), ui.exchanges().end(),
                  [&](const UiContext::Exchange& exchange) {
                      if (!exchange.reply) {
                          show(exchange.reply.error().message, palette::error);
                      } else if (exchange.line == "savescene") {
                          show("Saved", palette::good);
                      }
                  });
}

void Notices::addPersistent(UiContext& ui) {
    constexpr std::size_t mostErrors = 3;
    if (const std::string problem = ui.problem(); !problem.empty()) {
        shown_.push_back({"Waiting: " + problem, palette::warning});
    }
    const host::Value& status = ui.game().all;
    if (textOf(status, "build") == "building") {
        shown_.push_back({"Building...", palette::warning});
    } else if (textOf(status, "build") == "failed") {
        shown_.push_back({"The build has failed; the old code plays on.", palette::plain});
        const std::span<const host::Value> errors = elementsOf(ui.valueOf("builds"), "errors");
        for (const host::Value& error : errors.first(std::min(errors.size(), mostErrors))) {
            shown_.push_back({describeBuildError(error, false), palette::error});
        }
    }
    for (const host::Value& fault : elementsOf(status, "faults")) {
        std::string text = textOf(fault, "summary");
        if (temporary_ && temporary_->text.starts_with(text)) {
            temporary_.reset();  // It would outlast a resume.
        }
        const std::span<const host::Value> frames = elementsOf(fault, "backtrace");
        if (!frames.empty() && !textOf(frames.front(), "file").empty()) {
            text += " (" +
                    placeOf(textOf(frames.front(), "file"), countOf(frames.front(), "line")) + ")";
        }
        shown_.push_back({text, palette::error});
    }
}

void Notices::draw(UiContext& ui, ImDrawList& list, ImVec2 corner, ImVec2 room) {
    constexpr std::size_t longest = 300;
    collect(ui);
    shown_.clear();
    addPersistent(ui);
    if (temporary_ && ImGui::GetTime() < temporary_->until) {
        shown_.push_back(*temporary_);
    }
    const float padding = em(0.35F);
    const float left = corner.x + em(0.4F);
    const float width = room.x - em(1) - 4 * padding;
    // They rise from the bottom, since a game has its score and its health at the top.
    float bottom = corner.y + room.y - em(0.4F);
    for (const Notice& notice : shown_) {
        const std::string text = oneLine(notice.text, longest);
        const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width);
        const float top = bottom - size.y - 2 * padding;
        list.AddRectFilled({left, top}, {left + size.x + 4 * padding, bottom},
                           IM_COL32(34, 38, 48, 255));
        list.AddRectFilled({left, top}, {left + em(0.2F), bottom}, notice.colour);
        list.AddText(nullptr, 0, {left + 2 * padding, top + padding}, notice.colour, text.c_str(),
                     nullptr, width);
        bottom = top - em(0.2F);
    }
}

host::Value Notices::describe() const {
    host::Value::List texts;
    for (const Notice& notice : shown_) {
        texts.emplace_back(notice.text);
    }
    return texts;
}

}  // namespace graft::panels
