#pragma once

#include "console/commands.hpp"

#include <graft/host/survey.hpp>

#include <map>
#include <string>
#include <vector>

namespace graft::sandbox {

/// What the panels share. They read the game, and change it only by queueing commands.
class UiContext {
public:
    struct Exchange {
        std::string line;
        Reply reply;
    };

    explicit UiContext(Game& game) : game_(&game) {}

    const Game& game() const { return *game_; }
    const host::World& world() const { return game_->world(); }
    host::Survey survey() const { return host::Survey(world()); }

    /// Zero where no actor of this World stands for the one that was selected.
    GraftActor selected() const;
    void select(GraftActor actor) { selected_ = actor != 0 ? handleOf(actor) : ""; }

    /// The handle in the format that commands take.
    std::string handleOf(GraftActor actor) const { return game_->handles().format(actor); }
    /// Its name, or else its handle.
    std::string labelOf(GraftActor actor) const;

    /// Each queues a command for when the drawing is done.
    void queue(std::initializer_list<std::string_view> words, const host::Value* json = nullptr);
    /// For a widget that writes again and again while it is dragged: the whole drag is one step.
    void queueDragged(std::initializer_list<std::string_view> words, const host::Value* json);
    void queueLine(std::string line) { queued_.push_back(std::move(line)); }
    /// Runs the queued commands. A command that makes an actor selects it.
    void runQueued();

    /// The latest commands, and how many there have been in all.
    const std::deque<Exchange>& exchanges() const { return exchanges_; }
    std::size_t countExchanges() const { return count_; }

    /// Gives the last item a name, under which the command `window` says where it is.
    void mark(std::string_view name);
    void forgetMarks() { marks_.clear(); }
    host::Value marks(float density) const;

private:
    struct Area {
        float x;
        float y;
        float width;
        float height;
    };

    Game* game_;
    /// A formatted handle, so that it keeps its meaning between Edit and Play.
    std::string selected_;
    std::vector<std::string> queued_;
    std::deque<Exchange> exchanges_;
    std::size_t count_ = 0;
    /// `queueDragged` has been called since the mouse button went down.
    bool isDragging_ = false;
    std::map<std::string, Area, std::less<>> marks_;
};

inline const char* formatBool(bool on) {
    return on ? "true" : "false";
}

}  // namespace graft::sandbox
