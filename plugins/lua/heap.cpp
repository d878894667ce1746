#include "heap.hpp"

#include <cstdlib>

namespace graft::lua {

void* Heap::resize(void* block, std::size_t before, std::size_t after, Account* owner) {
    Header* const old = block != nullptr ? static_cast<Header*>(block) - 1 : nullptr;
    const bool isNew = old == nullptr;
    const bool isStack = !isNew && block == stack_.address;
    const Header previous = isNew ? Header{} : *old;
    Header* made = nullptr;
    if (after == 0) {
        std::free(old);
    } else if (made = static_cast<Header*>(std::realloc(old, sizeof(Header) + after));
               made == nullptr) {
        return nullptr;
    }
    if (!isNew) {
        forget(previous, before);
    }
    if (made != nullptr) {
        // For a new block, `before` is the type of its object. No object is ever resized.
        const bool isLongText = isNew && before == LUA_TSTRING && after >= longText;
        *made = {isLongText ? 0 : ++blocks_, owner};
        longTexts_ += isLongText ? 1 : 0;
        bytes_ += after;
        if (owner != nullptr) {
            owner->heapBytes += after;
        }
        latest_ = {made + 1, after};
    }
    // Some versions of Lua resize the stack. The others make a new stack and then free the old.
    if (isStack) {
        stack_ = latest_;
    }
    return made != nullptr ? made + 1 : nullptr;
}

void Heap::forget(const Header& header, std::size_t bytes) {
    bytes_ -= bytes;
    longTexts_ -= header.number == 0 ? 1 : 0;
    if (header.owner != nullptr) {
        header.owner->heapBytes -= bytes;
    }
}

}  // namespace graft::lua
