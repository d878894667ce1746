#include "game.hpp"

#include "build/builder.hpp"
#include "scene/saving.hpp"

namespace graft::sandbox {

bool Game::isReplaying() const {
    const host::HistoryStatus history = world().history();
    return history.canReplay && !history.edited;
}

host::Report Game::applyChanges() {
    host::Report report = runtime_->applyChanges();
    if (tools_->builder != nullptr) {
        tools_->builder->follow(report);
    }
    return report;
}

bool Game::hasUnsavedEdits() const {
    return !edits_.empty() && !scenesWithFiles(*edit_).empty();
}

host::Status Game::advance() {
    constexpr std::size_t mostKept = 300;
    const auto start = std::chrono::steady_clock::now();
    host::Status status = runFrame();
    frameSeconds_.push_back(
        std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count());
    if (frameSeconds_.size() > mostKept) {
        frameSeconds_.pop_front();
    }
    return status;
}

host::Status Game::runFrame() {
    if (!isReplaying()) {
        return world().step(options_->dt);
    }
    const host::Result<host::Replayed> replayed = world().replay(1);
    diverged_ = diverged_ || (replayed && replayed->difference);
    return replayed ? host::Status() : replayed.error();
}

host::Status Game::play() {
    if (play_ != nullptr || options_->record) {
        return host::Error{GRAFT_ERROR_WRONG_PHASE,
                           play_ != nullptr ? "this is Play already; `stop` ends it"
                                            : "a recording cannot follow the game into Play"};
    }
    const host::Result<host::World*> copy = runtime_->copyWorld(*edit_);
    play_ = copy ? *copy : nullptr;
    held_ = held_ && !copy;
    return copy ? play_->keepHistory(options_->history) : copy.error();
}

host::Status Game::stop() {
    held_ = held_ || isPlay();
    return play_ != nullptr
               ? runtime_->endWorld(*std::exchange(play_, nullptr))
               : host::Error{GRAFT_ERROR_WRONG_PHASE, "this is Edit; `play` begins Play"};
}

}  // namespace graft::sandbox
