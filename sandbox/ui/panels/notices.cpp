#include "ui/panels/notices.hpp"

#include "build/builder.hpp"
#include "ui/widgets.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::sandbox {

void Notices::collect(const UiContext& ui, const LogBuffer& log) {
    const auto show = [&](const std::string& text, ImU32 colour) {
        temporary_ = {text, colour, ImGui::GetTime() + (colour == palette::error ? 10 : 3)};
    };
    const bool isFirst = !entries_;
    const std::size_t added = std::min(log.total() - entries_.value_or(0), log.entries().size());
    entries_ = log.total();
    std::for_each(log.entries().end() - static_cast<std::ptrdiff_t>(added), log.entries().end(),
                  [&](const LogBuffer::Entry& entry) {
                      // Builds and faults have notices that last, and an indented line is a
                      // backtrace's.
                      if (entry.level == host::LogLevel::error && entry.source != "build" &&
                          !entry.text.starts_with(' ')) {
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

void Notices::addPersistent(const UiContext& ui) {
    constexpr std::size_t mostErrors = 3;
    if (const Builder* builder = ui.game().tools().builder) {
        const Builder::Progress& progress = builder->progress();
        if (progress.state == Builder::State::building) {
            shown_.push_back({"Building…", palette::warning});
        } else if (progress.state == Builder::State::failed) {
            shown_.push_back({"The build has failed; the old code plays on.", palette::plain});
            for (std::size_t i = 0; i < std::min(progress.errors.size(), mostErrors); ++i) {
                Diagnostic error = progress.errors[i];
                error.file = host::utf8Of(host::pathFromUtf8(error.file).filename());
                shown_.push_back({error.text(), palette::error});
            }
        }
    }
    for (const host::PluginStatus& plugin : ui.game().runtime().plugins()) {
        if (!plugin.fault) {
            continue;
        }
        std::string text = summarise(*plugin.fault);
        if (temporary_ && temporary_->text.starts_with(text)) {
            temporary_.reset();  // It would outlast a resume.
        }
        const auto& frames = plugin.fault->backtrace;
        if (!frames.empty() && !frames.front().file.empty()) {
            text += " (" + placeOf(frames.front().file, frames.front().line) + ")";
        }
        shown_.push_back({text, palette::error});
    }
}

void Notices::draw(const UiContext& ui, const LogBuffer& log) {
    constexpr std::size_t longest = 300;
    collect(ui, log);
    shown_.clear();
    addPersistent(ui);
    if (temporary_ && ImGui::GetTime() < temporary_->until) {
        shown_.push_back(*temporary_);
    }
    const float padding = em(0.35F);
    const float left = ImGui::GetWindowPos().x + em(0.4F);
    const float width = ImGui::GetWindowWidth() - em(1) - 4 * padding;
    // They rise from the bottom, since a game has its score and its health at the top.
    float bottom = ImGui::GetWindowPos().y + ImGui::GetWindowHeight() - em(0.4F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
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

}  // namespace graft::sandbox
