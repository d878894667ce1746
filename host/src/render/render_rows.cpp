#include "render/render_rows.hpp"

#include <algorithm>
#include <cstring>

namespace graft::host {
namespace {

template <class Node>
Node& writableNode(std::shared_ptr<Node>& node, std::uint64_t edition) {
    if (!node || node->edition != edition) {
        node = node ? std::make_shared<Node>(*node) : std::make_shared<Node>();
        node->edition = edition;
    }
    return *node;
}

}  // namespace

bool isSameValue(const SharedValue& one, const SharedValue& other) {
    return one == other || (one && other && *one == *other);
}

bool RenderChunk::holds(std::size_t index, std::span<const double> someWords,
                        std::span<const SharedValue> someValues) const {
    const std::span<const std::byte> bytes = std::as_bytes(someWords);
    return (bytes.empty() ||
            std::memcmp(std::as_bytes(wordsAt(index)).data(), bytes.data(), bytes.size()) == 0) &&
           std::ranges::equal(valuesAt(index), someValues, isSameValue);
}

const RenderChunk* RenderRowsEditor::find(std::uint32_t index, GraftActor actor) const {
    const RenderChunk* const chunk = rows_.chunkOf(index);
    return chunk != nullptr && chunk->has(index) && chunk->actorAt(index) == actor ? chunk
                                                                                   : nullptr;
}

std::shared_ptr<RenderChunk>& RenderRowsEditor::writableChunk(std::uint32_t index) {
    if (index >= rows_.indexLimit()) {
        rows_.branches.resize(index / RenderBranch::rows + 1);
    }
    std::shared_ptr<RenderChunk>& chunk =
        writableNode(rows_.branches[index / RenderBranch::rows], edition_)
            .chunks[index % RenderBranch::rows / RenderChunk::rows];
    if (writableNode(chunk, edition_).layout == nullptr) {
        chunk->layout = rows_.layout.get();
        chunk->words.resize(RenderChunk::rows * rows_.layout->words);
        writableNode(chunk->values, edition_).all.resize(RenderChunk::rows * rows_.layout->values);
    }
    return chunk;
}

std::span<SharedValue> RenderRowsEditor::writableValues(RenderChunk& chunk,
                                                        std::uint32_t index) const {
    const std::size_t count = rows_.layout->values;
    return std::span(writableNode(chunk.values, edition_).all)
        .subspan(index % RenderChunk::rows * count, count);
}

void RenderRowsEditor::set(std::uint32_t index, GraftActor actor, std::span<const double> words,
                           std::span<const SharedValue> values) {
    if (const RenderChunk* old = find(index, actor);
        old != nullptr && old->holds(index, words, values)) {
        return;
    }
    RenderChunk& chunk = *writableChunk(index);
    rows_.size += chunk.has(index) ? 0U : 1U;
    chunk.present |= RenderChunk::bitOf(index);
    chunk.actors[index % RenderChunk::rows] = actor;
    if (!words.empty()) {
        std::memcpy(&chunk.words[index % RenderChunk::rows * words.size()], words.data(),
                    words.size_bytes());
    }
    if (!std::ranges::equal(chunk.valuesAt(index), values, isSameValue)) {
        std::ranges::copy(values, writableValues(chunk, index).begin());
    }
}

void RenderRowsEditor::erase(std::uint32_t index, GraftActor actor) {
    if (find(index, actor) == nullptr) {
        return;
    }
    std::shared_ptr<RenderChunk>& chunk = writableChunk(index);
    --rows_.size;
    chunk->present &= ~RenderChunk::bitOf(index);
    if (chunk->present == 0) {
        chunk.reset();
    } else if (rows_.layout->values != 0) {
        std::ranges::fill(writableValues(*chunk, index), nullptr);
    }
}

void RenderRowsEditor::keepOnly(const std::vector<bool>& kept) {
    for (std::size_t index = 0; index < rows_.indexLimit(); ++index) {
        const RenderChunk* const chunk = rows_.chunkOf(index);
        if (chunk == nullptr) {
            index |= RenderChunk::rows - 1;
        } else if (index >= kept.size() || !kept[index]) {
            erase(static_cast<std::uint32_t>(index), chunk->actorAt(index));
        }
    }
}

std::shared_ptr<const RenderRows> RenderRowsEditor::finish() && {
    return std::make_shared<const RenderRows>(std::move(rows_));
}

}  // namespace graft::host
