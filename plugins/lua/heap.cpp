#include "heap.hpp"

#include <cstdlib>

namespace graft::lua {

Heap::~Heap() {
    for (Spare* spare : spares_) {
        while (spare != nullptr) {
            std::free(std::exchange(spare, spare->next));
        }
    }
}

void* Heap::resize(void* block, std::size_t before, std::size_t after, Account* owner) {
    Header* const old = block != nullptr ? static_cast<Header*>(block) - 1 : nullptr;
    const bool isNew = old == nullptr;
    const bool isStack = !isNew && block == stack_.address;
    const Header previous = isNew ? Header{} : *old;
    const std::size_t room = after <= largestSpare ? gradeOf(after) * gradeBytes : after;
    void* made = nullptr;
    if (after == 0) {
        std::free(old);
    } else if (made = std::realloc(old, sizeof(Header) + room); made == nullptr) {
        return nullptr;
    }
    if (!isNew) {
        forget(previous, before);
    }
    if (made != nullptr) {
        // For a new block, `before` is the type of its object. No object is ever resized.
        const bool isLongText = isNew && before == LUA_TSTRING && after >= longText;
        longTexts_ += isLongText ? 1 : 0;
        made = count(made, {isLongText ? 0 : ++blocks_, owner}, after);
    }
    // Some versions of Lua resize the stack. The others make a new stack and then free the old.
    if (isStack) {
        stack_ = latest_;
    }
    return made;
}

}  // namespace graft::lua
