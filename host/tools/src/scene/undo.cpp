#include "scene/undo.hpp"

namespace graft::tools {

bool UndoStack::isCurrent() const {
    return frame_ == world_->frame() && texts_ == host::Survey(*world_).sceneTexts();
}

void UndoStack::noteCurrent() {
    frame_ = world_->frame();
    texts_ = host::Survey(*world_).sceneTexts();
}

void UndoStack::clear() {
    undo_.clear();
    redo_.clear();
}

void UndoStack::forgetIfStale() {
    if (!isCurrent()) {
        clear();
        noteCurrent();
    }
}

std::optional<UndoStack::Step> UndoStack::capture(std::string label) {
    forgetIfStale();
    if (texts_.empty()) {
        return std::nullopt;
    }
    host::Result<std::shared_ptr<const host::Bookmark>> bookmark = world_->bookmark();
    if (!bookmark) {
        clear();
        return std::nullopt;
    }
    return Step{std::move(*bookmark), *edits_, std::move(label)};
}

void UndoStack::add(Step step) {
    constexpr std::size_t mostSteps = 200;
    redo_.clear();
    undo_.push_back(std::move(step));
    if (undo_.size() > mostSteps) {
        undo_.pop_front();
    }
}

host::Result<std::string> UndoStack::move(std::deque<Step>& from, std::deque<Step>& to,
                                          const char* verb) {
    std::optional<Step> present = capture(from.empty() ? "" : from.back().label);
    if (from.empty() || !present) {
        return host::Error{GRAFT_ERROR_ABSENT, std::string("there is nothing to ") + verb};
    }
    if (const host::Report report = world_->returnTo(*from.back().world); !report) {
        return host::Error(report.refusals.front());
    }
    *edits_ = std::move(from.back().edits);
    from.pop_back();
    noteCurrent();
    return to.emplace_back(std::move(*present)).label;
}

}  // namespace graft::tools
