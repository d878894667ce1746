#include "base/text.hpp"
#include "render/render_rows.hpp"
#include "value/handle.hpp"

#include <graft/host/render_frame.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace graft::host {

GraftActor RenderRow::actor() const {
    return chunk_->actorAt(index_);
}

std::span<const double> RenderRow::numbers() const {
    return chunk_->wordsAt(index_).first(chunk_->layout->numbers);
}

const Value& RenderRow::value(std::size_t place) const {
    static const Value null;
    const std::span<const SharedValue> values = chunk_->valuesAt(index_);
    if (place >= values.size()) {
        throw std::out_of_range(
            concat("the selection has ", values.size(), " values, and none at place ", place));
    }
    return values[place] ? *values[place] : null;
}

const void* RenderRow::bytesOf(GraftId type, std::size_t size) const {
    for (const RenderLayout::Struct& each : chunk_->layout->structs) {
        if (each.type == type && each.size == size) {
            const double* const words = &chunk_->wordsAt(index_)[each.firstWord];
            return *words != 0 ? words + 1 : nullptr;
        }
    }
    throw std::out_of_range("the type is not among the selection's structs");
}

RenderList::Iterator::Iterator(const RenderRows* rows, std::size_t index) : rows_(rows) {
    for (; rows != nullptr && index < rows->indexLimit();
         index = (index | (RenderChunk::rows - 1)) + 1) {
        const RenderChunk* const chunk = rows->chunkOf(index);
        if (const std::uint64_t rest =
                chunk != nullptr ? chunk->present >> (index % RenderChunk::rows) : 0;
            rest != 0) {
            chunk_ = chunk;
            index_ = static_cast<std::uint32_t>(index) +
                     static_cast<std::uint32_t>(std::countr_zero(rest));
            return;
        }
    }
}

RenderList::Iterator& RenderList::Iterator::operator++() {
    return *this = Iterator(rows_, std::size_t{index_} + 1);
}

std::size_t RenderList::size() const {
    return rows_ ? rows_->size : 0;
}

std::optional<RenderRow> RenderList::find(GraftActor actor) const {
    const std::uint32_t index = indexOf(actor);
    const RenderChunk* const chunk = rows_ && actor != 0 ? rows_->chunkOf(index) : nullptr;
    if (chunk == nullptr || !chunk->has(index) || chunk->actorAt(index) != actor) {
        return std::nullopt;
    }
    return RenderRow(*chunk, index);
}

void RenderList::compare(const RenderChunk* before, const RenderChunk* after, std::size_t first,
                         RenderChanges& changes) {
    for (std::uint32_t place = 0; before != after && place < RenderChunk::rows; ++place) {
        const std::uint32_t index = static_cast<std::uint32_t>(first) + place;
        const bool was = before != nullptr && before->has(index);
        const bool is = after != nullptr && after->has(index);
        if (was && is && before->layout == after->layout &&
            before->actorAt(index) == after->actorAt(index)) {
            if (!before->holds(index, after->wordsAt(index), after->valuesAt(index))) {
                changes.changed_.push_back({*after, index});
            }
            continue;
        }
        if (was) {
            changes.removed_.push_back({*before, index});
        }
        if (is) {
            changes.added_.push_back({*after, index});
        }
    }
}

RenderChanges RenderList::changesSince(const RenderList& earlier) const {
    const RenderRows none;
    const RenderRows& before = earlier.rows_ ? *earlier.rows_ : none;
    const RenderRows& after = rows_ ? *rows_ : none;
    RenderChanges changes;
    changes.earlier_ = earlier.rows_;
    changes.later_ = rows_;
    const std::size_t limit = std::max(before.indexLimit(), after.indexLimit());
    for (std::size_t branch = 0; branch < limit; branch += RenderBranch::rows) {
        if (before.branchOf(branch) == after.branchOf(branch)) {
            continue;
        }
        for (std::size_t first = branch; first < branch + RenderBranch::rows;
             first += RenderChunk::rows) {
            compare(before.chunkOf(first), after.chunkOf(first), first, changes);
        }
    }
    return changes;
}

std::uint64_t RenderFrame::serial() const {
    return data_ ? data_->serial : 0;
}

std::uint64_t RenderFrame::worldFrame() const {
    return data_ ? data_->worldFrame : 0;
}

double RenderFrame::worldTime() const {
    return data_ ? data_->worldTime : 0;
}

RenderList RenderFrame::list(std::size_t selection) const {
    if (data_ && selection >= data_->lists.size()) {
        throw std::out_of_range(concat("the feed has ", data_->lists.size(),
                                       " selections, and none at place ", selection));
    }
    return data_ ? RenderList(data_->lists[selection]) : RenderList();
}

}  // namespace graft::host
