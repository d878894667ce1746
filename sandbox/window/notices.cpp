#include "notices.hpp"

#include "build/builder.hpp"
#include "widgets.hpp"

#include <graft/host/paths.hpp>

#include <algorithm>

namespace graft::sandbox {

void Notices::hear(const Desk& desk, const LogBook& book) {
    const auto tell = [&](const std::string& text, ImU32 colour) {
        passing_ = {text, colour, ImGui::GetTime() + (colour == ink::error ? 10 : 3)};
    };
    const bool isFirst = !entries_;
    const std::size_t news = std::min(book.total() - entries_.value_or(0), book.entries().size());
    entries_ = book.total();
    std::for_each(book.entries().end() - static_cast<std::ptrdiff_t>(news), book.entries().end(),
                  [&](const LogBook::Entry& entry) {
                      // Builds and faults have notices that last, and an indented line is a
                      // backtrace's.
                      if (entry.level == host::LogLevel::error && entry.source != "build" &&
                          !entry.text.starts_with(' ')) {
                          tell(entry.text, ink::error);
                      } else if (!isFirst && (entry.text.starts_with("reloaded ") ||
                                              entry.text.starts_with("applied "))) {
                          tell(entry.text, ink::good);
                      }
                  });
    const std::size_t asked =
        std::min(desk.countExchanges() - std::exchange(exchanges_, desk.countExchanges()),
                 desk.exchanges().size());
    std::for_each(desk.exchanges().end() - static_cast<std::ptrdiff_t>(asked),
                  desk.exchanges().end(), [&](const Desk::Exchange& exchange) {
                      if (!exchange.reply) {
                          tell(exchange.reply.error().message, ink::error);
                      } else if (exchange.line == "savescene") {
                          tell("Saved", ink::good);
                      }
                  });
}

void Notices::addLasting(const Desk& desk) {
    constexpr std::size_t mostErrors = 3;
    if (const Builder* builder = desk.game().tools().builder) {
        const Builder::Progress& progress = builder->progress();
        if (progress.state == Builder::State::building) {
            shown_.push_back({"Building…", ink::warning});
        } else if (progress.state == Builder::State::failed) {
            shown_.push_back({"The build has failed; the old code plays on.", ink::plain});
            for (std::size_t i = 0; i < std::min(progress.errors.size(), mostErrors); ++i) {
                Diagnostic error = progress.errors[i];
                error.file = host::utf8Of(host::pathFromUtf8(error.file).filename());
                shown_.push_back({error.text(), ink::error});
            }
        }
    }
    for (const host::PluginStatus& plugin : desk.game().runtime().plugins()) {
        if (!plugin.fault) {
            continue;
        }
        std::string text = summarise(*plugin.fault);
        if (passing_ && passing_->text.starts_with(text)) {
            passing_.reset();  // It would outlast a resume.
        }
        const auto& frames = plugin.fault->backtrace;
        if (!frames.empty() && !frames.front().file.empty()) {
            text += " (" + placeOf(frames.front().file, frames.front().line) + ")";
        }
        shown_.push_back({text, ink::error});
    }
}

void Notices::draw(const Desk& desk, const LogBook& book) {
    constexpr std::size_t longest = 300;
    hear(desk, book);
    shown_.clear();
    addLasting(desk);
    if (passing_ && ImGui::GetTime() < passing_->until) {
        shown_.push_back(*passing_);
    }
    const float padding = em(0.35F);
    const float left = ImGui::GetWindowPos().x + em(0.4F);
    const float width = ImGui::GetWindowWidth() - em(1) - 4 * padding;
    float top = ImGui::GetWindowPos().y + ImGui::GetFrameHeight() + em(0.8F);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const Notice& notice : shown_) {
        const std::string text = oneLine(notice.text, longest);
        const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width);
        const float bottom = top + size.y + 2 * padding;
        list.AddRectFilled({left, top}, {left + size.x + 4 * padding, bottom},
                           IM_COL32(34, 38, 48, 255));
        list.AddRectFilled({left, top}, {left + em(0.2F), bottom}, notice.colour);
        list.AddText(nullptr, 0, {left + 2 * padding, top + padding}, notice.colour, text.c_str(),
                     nullptr, width);
        top = bottom + em(0.2F);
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
