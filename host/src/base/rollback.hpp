// For steps that must leave the World sound if memory runs out in them.
#pragma once

#include <iterator>
#include <new>
#include <vector>

namespace graft::host {

/// Returns the result of `step()`. If memory runs out in it, calls `undo()` and rethrows.
template <class Step, class Undo>
[[gnu::always_inline]] inline decltype(auto) withRollback(Step step, Undo undo) {
    try {
        return step();
    } catch (const std::bad_alloc&) {
        undo();
        throw;
    }
}

/// So that the next `push_back` cannot fail.
template <class Item>
void makeRoomForOne(std::vector<Item>& items) {
    if (items.size() == items.capacity()) {
        items.reserve(2 * items.size() + 1);
    }
}

/// Replaces the items of `taken` with those of `queued`. It swaps the vectors only if memory is
/// short. Otherwise both reach their full capacity in one frame, and then allocate no more.
template <class Item>
void takeQueue(std::vector<Item>& queued, std::vector<Item>& taken) noexcept {
    try {
        taken.assign(std::make_move_iterator(queued.begin()),
                     std::make_move_iterator(queued.end()));
    } catch (const std::bad_alloc&) {
        taken.swap(queued);
    }
    queued.clear();
}

}  // namespace graft::host
