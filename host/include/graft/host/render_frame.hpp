// What a renderer draws: copies of some fields of a World, which never change. They hold no code
// and no memory of a plugin, a World or a Runtime, so any thread may use them for as long as it
// likes. See docs/rendering.md.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/value.hpp>
#include <graft/type.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace graft::host {

struct RenderChunk;
struct RenderFrameData;
struct RenderRows;

/// One actor, one row of a swarm, or a resource. It is a view, which is good for as long as the
/// RenderFrame, RenderList or RenderChanges that gave it.
class RenderRow {
public:
    /// Zero for a swarm or a resource.
    GraftActor actor() const;
    /// The index of the actor's handle, or the row of the swarm. No two rows of a list have the
    /// same, and an actor keeps its own, so it can serve as a place in an array of instances.
    std::uint32_t index() const { return index_; }

    /// In the order of the selection's `numbers`. NaN where there is no such component or field.
    std::span<const double> numbers() const;
    /// By its place among the selection's `values`. Null if there is no such component or field.
    /// Throws std::out_of_range for a place that the selection does not have.
    const Value& value(std::size_t place) const;

    /// Nothing if the actor has no `T`. Throws std::out_of_range unless `T` is among the
    /// selection's `structs`.
    template <class T>
    std::optional<T> get() const {
        std::optional<T> copy;
        if (const void* bytes = bytesOf(typeId<T>(), sizeof(T))) {
            std::memcpy(static_cast<void*>(&copy.emplace()), bytes, sizeof(T));
        }
        return copy;
    }

private:
    friend class RenderList;

    RenderRow(const RenderChunk& chunk, std::uint32_t index) : chunk_(&chunk), index_(index) {}
    const void* bytesOf(GraftId type, std::size_t size) const;

    const RenderChunk* chunk_;
    std::uint32_t index_;
};

/// The exact difference between two lists, each part by `index`. Apply `removed` first, since a new
/// actor may have the index of one that is gone.
class RenderChanges {
public:
    /// With what they had in the earlier list.
    std::span<const RenderRow> removed() const { return removed_; }
    std::span<const RenderRow> added() const { return added_; }
    /// Those that are in both lists, and differ in some number, value or struct.
    std::span<const RenderRow> changed() const { return changed_; }
    bool empty() const { return removed_.empty() && added_.empty() && changed_.empty(); }

private:
    friend class RenderList;

    std::shared_ptr<const RenderRows> earlier_;
    std::shared_ptr<const RenderRows> later_;
    std::vector<RenderRow> removed_;
    std::vector<RenderRow> added_;
    std::vector<RenderRow> changed_;
};

/// The rows of one selection in one frame, by `index`. Copies are cheap, and each keeps the rows.
class RenderList {
public:
    class Iterator {
    public:
        RenderRow operator*() const { return {*chunk_, index_}; }
        Iterator& operator++();
        bool operator==(std::default_sentinel_t /*end*/) const { return chunk_ == nullptr; }

    private:
        friend class RenderList;

        /// At the first row from `index` on.
        Iterator(const RenderRows* rows, std::size_t index);

        const RenderRows* rows_;
        const RenderChunk* chunk_ = nullptr;
        std::uint32_t index_ = 0;
    };

    /// It has no rows.
    RenderList() = default;

    std::size_t size() const;
    Iterator begin() const { return {rows_.get(), 0}; }
    static std::default_sentinel_t end() { return {}; }
    std::optional<RenderRow> find(GraftActor actor) const;

    /// What turns `earlier` into this list, however many frames lie between them. The work follows
    /// what has changed. If the two are of different selections, all rows are removed and added.
    RenderChanges changesSince(const RenderList& earlier) const;

private:
    friend class RenderFrame;

    explicit RenderList(std::shared_ptr<const RenderRows> rows) : rows_(std::move(rows)) {}
    static void compare(const RenderChunk* before, const RenderChunk* after, std::size_t first,
                        RenderChanges& changes);

    std::shared_ptr<const RenderRows> rows_;
};

/// What one call of `RenderFeed::publish` has read. Copies are cheap, and each keeps the frame.
class RenderFrame {
public:
    /// The frame before the first. All of its lists are empty.
    RenderFrame() = default;

    /// Counts the feed's frames from one. It only grows, also in a rewind.
    std::uint64_t serial() const;
    /// `World::frame` and `World::time` as it was published.
    std::uint64_t worldFrame() const;
    double worldTime() const;

    /// By its place among the feed's selections. Throws std::out_of_range for any other place.
    RenderList list(std::size_t selection) const;

private:
    friend class RenderFeed;

    explicit RenderFrame(std::shared_ptr<const RenderFrameData> data) : data_(std::move(data)) {}

    std::shared_ptr<const RenderFrameData> data_;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
