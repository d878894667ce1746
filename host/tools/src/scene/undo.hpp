#pragma once

#include "scene/edits.hpp"

#include <deque>
#include <memory>
#include <optional>

namespace graft::tools {

/// The steps of editing that can be taken back. Each is the whole Edit World with its edits, so an
/// undo also takes back what hooks have made of the step.
class UndoStack {
public:
    struct Step {
        std::shared_ptr<const host::Bookmark> world;
        Edits edits;
        /// The command that followed.
        std::string label;
    };

    UndoStack(host::World& world, Edits& edits) : world_(&world), edits_(&edits) {}

    /// Call it before a command, and give the result to `add` if the command succeeds. Nothing for
    /// a World with no scene.
    std::optional<Step> capture(std::string label);
    void add(Step step);

    /// Each gives the label of the step.
    host::Result<std::string> undo() { return move(undo_, redo_, "undo"); }
    host::Result<std::string> redo() { return move(redo_, undo_, "redo"); }
    bool canUndo() const { return !undo_.empty() && isCurrent(); }

    /// Runs `save`, which gives the scenes new texts that change nothing in the World.
    template <class Save>
    auto across(Save save) {
        forgetIfStale();
        auto result = save();
        noteCurrent();
        return result;
    }

    void clear();

private:
    host::Result<std::string> move(std::deque<Step>& from, std::deque<Step>& to, const char* verb);
    /// An undo must not take back frames, or an edit that was made in a scene's file.
    bool isCurrent() const;
    void noteCurrent();
    void forgetIfStale();

    host::World* world_;
    Edits* edits_;
    std::deque<Step> undo_;
    std::deque<Step> redo_;
    std::uint64_t frame_ = 0;
    std::vector<std::shared_ptr<const std::string>> texts_;
};

}  // namespace graft::tools
