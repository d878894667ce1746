#include "play/handles.hpp"

#include "scene/json_parts.hpp"

namespace graft::tools {
namespace {

constexpr std::string_view playMark = "@play";

}  // namespace

void Handles::beginPlay() {
    endPlay();
    suffix_ = std::string(playMark) + std::to_string(++plays_);
}

void Handles::endPlay() {
    suffix_.clear();
    inPlay_.clear();
    inEdit_.clear();
}

bool Handles::pair(GraftActor inEdit, GraftActor inPlay) {
    if (inPlay_.contains(inEdit) || inEdit_.contains(inPlay)) {
        return false;
    }
    inPlay_[inEdit] = inPlay;
    inEdit_[inPlay] = inEdit;
    return true;
}

void Handles::unpair(GraftActor inEdit) {
    inEdit_.erase(inPlay(inEdit));
    inPlay_.erase(inEdit);
}

GraftActor Handles::inPlay(GraftActor ofEdit) const {
    const auto found = inPlay_.find(ofEdit);
    return found != inPlay_.end() ? found->second : 0;
}

std::string Handles::format(GraftActor actor) const {
    const auto found = inEdit_.find(actor);
    return found != inEdit_.end() ? host::formatHandle(found->second)
                                  : host::formatHandle(actor) + suffix_;
}

host::Value Handles::formatAll(host::Value value) const {
    if (!suffix_.empty()) {
        forEachHandle(value, [&](host::Value& leaf, GraftActor actor) { leaf = format(actor); });
    }
    return value;
}

bool Handles::isHandle(std::string_view word) {
    return host::parseHandle(word.substr(0, word.find(playMark))).has_value();
}

host::Result<GraftActor> Handles::read(std::string_view word) const {
    const std::string_view number = word.substr(0, word.find(playMark));
    const std::string_view suffix = word.substr(number.size());
    const GraftActor actor = host::parseHandle(number).value_or(0);
    if (suffix == suffix_) {
        return actor;
    }
    if (!suffix.empty()) {
        return host::Error{GRAFT_ERROR_STALE_HANDLE,
                           std::string(word) + " is a handle of a Play that is not running"};
    }
    if (inPlay(actor) != 0) {
        return inPlay(actor);
    }
    return host::Error{GRAFT_ERROR_STALE_HANDLE,
                       std::string(word) +
                           " is a handle of Edit, and no actor of this Play stands for it; " +
                           "the handles of this Play end in " + suffix_};
}

}  // namespace graft::tools
