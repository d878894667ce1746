#include "ui/ui_context.hpp"

#include "console/console.hpp"
#include "console/console_line.hpp"

#include <graft/host/json.hpp>

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace graft::sandbox {
namespace {

bool makesActor(std::string_view line) {
    const host::Result<std::string> name = takeWord(line);
    return name && (*name == "spawn" || *name == "clone" || *name == "acquire" || *name == "place");
}

}  // namespace

void UiContext::queue(std::initializer_list<std::string_view> words, const host::Value* json) {
    std::string line;
    for (const std::string_view word : words) {
        const bool isPlain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
            return letter > ' ' && letter != '"';
        });
        line.append(line.empty() ? "" : " ")
            .append(isPlain ? std::string(word) : host::toJson(std::string(word)));
    }
    queueLine(json != nullptr ? line + " " + host::toJson(game_->handles().formatAll(*json))
                              : line);
}

void UiContext::queueDragged(std::initializer_list<std::string_view> words,
                             const host::Value* json) {
    queue(words, json);
    queued_.back().insert(0, std::exchange(isDragging_, true) ? "also " : "");
}

void UiContext::runQueued() {
    isDragging_ = isDragging_ && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    constexpr std::size_t mostKept = 200;
    for (std::string& line : std::exchange(queued_, {})) {
        Reply reply = runLine(*game_, line);
        if (reply && makesActor(line)) {
            const auto* made = reply->as<host::Value::Handle>();
            selected_ = made != nullptr ? handleOf(made->actor) : *reply->as<std::string>();
        }
        exchanges_.push_back({std::move(line), std::move(reply)});
        ++count_;
        if (exchanges_.size() > mostKept) {
            exchanges_.pop_front();
        }
    }
}

void UiContext::mark(std::string_view name) {
    if (game_->options().console && ImGui::IsItemVisible()) {
        const ImVec2 corner = ImGui::GetItemRectMin();
        const ImVec2 size = ImGui::GetItemRectSize();
        marks_.insert_or_assign(std::string(name), Area{corner.x, corner.y, size.x, size.y});
    }
}

host::Value UiContext::marks(float density) const {
    host::Value::Object all;
    const auto pixels = [=](float length) { return std::lround(length * density); };
    for (const auto& [name, area] : marks_) {
        all.push_back({name, host::Value::List{pixels(area.x), pixels(area.y), pixels(area.width),
                                               pixels(area.height)}});
    }
    return all;
}

GraftActor UiContext::selected() const {
    const host::Result<GraftActor> actor = selected_.empty() ? 0 : game_->handles().read(selected_);
    return actor ? *actor : 0;
}

std::string UiContext::labelOf(GraftActor actor) const {
    const host::Result<host::Survey::ActorInfo> info = survey().describe(actor);
    return info && !info->name.empty() ? std::string(info->name) : handleOf(actor);
}

}  // namespace graft::sandbox
