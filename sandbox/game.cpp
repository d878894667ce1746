#include "game.hpp"

namespace graft::sandbox {

bool Game::isReplaying() const {
    const host::HistoryStatus history = world().history();
    return history.canReplay && !history.edited;
}

host::Status Game::advance() {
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
    return copy ? play_->keepHistory(options_->history) : copy.error();
}

host::Status Game::stop() {
    return play_ != nullptr
               ? runtime_->endWorld(*std::exchange(play_, nullptr))
               : host::Error{GRAFT_ERROR_WRONG_PHASE, "this is Edit; `play` begins Play"};
}

}  // namespace graft::sandbox
