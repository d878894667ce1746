#pragma once

#include "lifecycle/child_index.hpp"
#include "lifecycle/drafts.hpp"

#include <deque>
#include <vector>

namespace graft::host {

/// A batch of drafts, together with the descendants that their prefabs or their original give them.
/// The descendants that have not been committed vanish with this object.
class TreeDrafts : SubsystemWith<Drafts, Prefabs> {
public:
    using SubsystemWith::SubsystemWith;
    TreeDrafts(const TreeDrafts&) = delete;
    TreeDrafts& operator=(const TreeDrafts&) = delete;
    ~TreeDrafts();

    /// `original` is zero unless the draft is a clone. `descendants` are the original's.
    GraftStatus add(GraftActor root, GraftActor original, std::span<const GraftActor> descendants);

    std::span<const GraftActor> actors() const { return actors_; }
    Origin origin() const { return {originals_, entries_, parents_, true}; }

private:
    void append(GraftActor actor, GraftActor parent, GraftActor original, std::string_view data);
    /// Begins a draft that belongs where `parent` does, and starts when that does.
    GraftStatus beginChild(GraftActor parent, Spawn spawn, const Source& source, GraftActor& child);
    GraftStatus addInstance(GraftActor root, const Prefabs::Prefab& prefab);
    GraftStatus addCopies(GraftActor root, GraftActor original,
                          std::span<const GraftActor> descendants);
    void applySwitches(GraftActor child, const TreeMember& member) const;
    /// For the actors from `first` on.
    GraftStatus mapReferences(std::size_t first, const ActorMapping& mapping) const;

    std::vector<GraftActor> actors_;
    /// Each has an item for each of `actors_`.
    std::vector<GraftActor> parents_;
    std::vector<GraftActor> originals_;
    std::vector<const EntryRef*> entries_;

    std::deque<Value> data_;
    std::deque<EntryRef> dataRefs_;
};

}  // namespace graft::host
