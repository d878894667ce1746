// The rows of a RenderList: a tree of two levels, by index. A frame shares with the frame before it
// each node in which nothing has changed, so two frames can differ only where their pointers do.
#pragma once

#include <graft/host/value.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// What each row of one selection has.
struct RenderLayout {
    /// Its first word is 1 if the row has the struct, and the struct's bytes follow.
    struct Struct {
        GraftId type;
        std::size_t size;
        std::size_t firstWord;
    };

    /// The numbers are a row's first words.
    std::size_t numbers = 0;
    std::vector<Struct> structs;
    std::size_t words = 0;
    std::size_t values = 0;
};

/// Null stands for the null Value.
using SharedValue = std::shared_ptr<const Value>;

bool isSameValue(const SharedValue& one, const SharedValue& other);

/// In each node, `edition` is that of the RenderRowsEditor which made it, and alone may write it.
struct RenderChunk {
    static constexpr std::uint32_t rows = 64;

    /// Apart from the words, which change far more often.
    struct Values {
        std::uint64_t edition = 0;
        std::vector<SharedValue> all;
    };

    static std::uint64_t bitOf(std::size_t index) { return std::uint64_t{1} << (index % rows); }
    bool has(std::size_t index) const { return (present & bitOf(index)) != 0; }
    GraftActor actorAt(std::size_t index) const { return actors[index % rows]; }
    std::span<const double> wordsAt(std::size_t index) const {
        return std::span(words).subspan(index % rows * layout->words, layout->words);
    }
    std::span<const SharedValue> valuesAt(std::size_t index) const {
        return std::span(values->all).subspan(index % rows * layout->values, layout->values);
    }
    /// Words are compared bit by bit, so NaN equals itself.
    bool holds(std::size_t index, std::span<const double> someWords,
               std::span<const SharedValue> someValues) const;

    std::uint64_t edition = 0;
    const RenderLayout* layout = nullptr;
    std::uint64_t present = 0;
    std::array<GraftActor, rows> actors{};
    std::vector<double> words;
    std::shared_ptr<Values> values;
};

struct RenderBranch {
    static constexpr std::uint32_t width = 64;
    static constexpr std::uint32_t rows = width * RenderChunk::rows;

    std::uint64_t edition = 0;
    std::array<std::shared_ptr<RenderChunk>, width> chunks;
};

struct RenderRows {
    /// Each gives null where there is no row.
    const RenderBranch* branchOf(std::size_t index) const {
        return index / RenderBranch::rows < branches.size()
                   ? branches[index / RenderBranch::rows].get()
                   : nullptr;
    }
    const RenderChunk* chunkOf(std::size_t index) const {
        const RenderBranch* const branch = branchOf(index);
        return branch != nullptr
                   ? branch->chunks[index % RenderBranch::rows / RenderChunk::rows].get()
                   : nullptr;
    }
    /// No row has this index, or a higher one.
    std::size_t indexLimit() const { return branches.size() * RenderBranch::rows; }

    std::shared_ptr<const RenderLayout> layout;
    std::vector<std::shared_ptr<RenderBranch>> branches{};
    std::size_t size = 0;
};

struct RenderFrameData {
    std::uint64_t serial = 0;
    std::uint64_t worldFrame = 0;
    double worldTime = 0;
    std::vector<std::shared_ptr<const RenderRows>> lists{};
};

/// Makes the next rows from some that other threads may be reading. It copies a node at the first
/// real change in it.
class RenderRowsEditor {
public:
    /// `edition` is higher than any in `earlier`.
    RenderRowsEditor(RenderRows earlier, std::uint64_t edition)
        : rows_(std::move(earlier)), edition_(edition) {}

    /// The chunk that has that row, or null. It lasts until the next change.
    const RenderChunk* find(std::uint32_t index, GraftActor actor) const;

    void set(std::uint32_t index, GraftActor actor, std::span<const double> words,
             std::span<const SharedValue> values);
    /// Does nothing if the index is free, or another actor's.
    void erase(std::uint32_t index, GraftActor actor);
    /// Erases the rows whose indices are not set in `kept`.
    void keepOnly(const std::vector<bool>& kept);

    std::shared_ptr<const RenderRows> finish() &&;

private:
    std::shared_ptr<RenderChunk>& writableChunk(std::uint32_t index);
    std::span<SharedValue> writableValues(RenderChunk& chunk, std::uint32_t index) const;

    RenderRows rows_;
    std::uint64_t edition_;
};

}  // namespace graft::host
