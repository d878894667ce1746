#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>

namespace graft::host {

/// Memory that is held unused, and freed when the rest has run out. There is then room to report
/// that, and to save. Its pages are never written, so it takes only address space.
class MemoryReserve {
public:
    /// Takes as much of it as there is.
    void refill() noexcept {
        constexpr std::size_t bytesOfBlock = std::size_t{1} << 20U;
        while (held_ < blocks_.size()) {
            blocks_[held_].reset(std::malloc(bytesOfBlock));
            if (!blocks_[held_]) {
                return;
            }
            ++held_;
        }
    }

    /// In a frame only a part is freed, since a plugin that runs later may take it.
    void releasePart() noexcept { release(blocks_.size() / 4); }
    void releaseAll() noexcept { release(blocks_.size()); }

    /// An allocation has failed. Any thread.
    void noteShortage() noexcept { shortages_.fetch_add(1, std::memory_order_relaxed); }
    std::size_t shortages() const noexcept { return shortages_.load(std::memory_order_relaxed); }

private:
    struct Free {
        void operator()(void* block) const { std::free(block); }
    };

    void release(std::size_t count) noexcept {
        for (; count > 0 && held_ > 0; --count) {
            blocks_[--held_].reset();
        }
    }

    std::array<std::unique_ptr<void, Free>, 16> blocks_;
    std::size_t held_ = 0;
    std::atomic<std::size_t> shortages_ = 0;
};

}  // namespace graft::host
