// For steps that must leave the World sound if memory runs out in them.
#pragma once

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

/// `push_back` unless that would allocate.
template <class Item>
bool pushIfRoom(std::vector<Item>& items, const Item& item) {
    if (items.size() == items.capacity()) [[unlikely]] {
        return false;
    }
    items.push_back(item);
    return true;
}

/// So that the next `push_back` cannot fail.
template <class Item>
void makeRoomForOne(std::vector<Item>& items) {
    if (items.size() == items.capacity()) {
        items.reserve(2 * items.size() + 1);
    }
}

/// For a queue with two buffers, which are swapped as its items are taken: empties `taken`. The
/// larger buffer is filled next, so that a steady game allocates nothing.
template <class Item>
void releaseTaken(std::vector<Item>& queued, std::vector<Item>& taken) noexcept {
    taken.clear();
    if (queued.empty() && queued.capacity() < taken.capacity()) {
        queued.swap(taken);
    }
}

}  // namespace graft::host
