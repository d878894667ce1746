// A fresh Runtime for each input, and the promises that hold whatever the input was.
#pragma once

#include "support/checks.hpp"

#include <graft/host/runtime.hpp>

#include <initializer_list>
#include <memory_resource>
#include <stdexcept>

namespace graft::fuzz {

inline void require(bool holds, const std::string& promise) {
    if (!holds) {
        throw std::logic_error("broken: " + promise);
    }
}

using test::must;

class Rig {
public:
    /// With the zoo, `kinds` and `core`, and these standard plugins where the build has them.
    explicit Rig(std::initializer_list<std::string_view> standard = {});
    /// With this plugin alone, if it is accepted.
    explicit Rig(const GraftPlugin& plugin);

    host::Runtime& runtime() { return runtime_; }
    host::World& world() { return *world_; }

    /// Runs `attempt`. If that is refused, it must say why and change nothing.
    template <class Attempt>
    bool wholeOrNothing(Attempt attempt) {
        const std::uint64_t before = world_->hash();
        const auto outcome = attempt();
        if (!outcome) {
            requireRefusal(outcome, before);
        }
        return static_cast<bool>(outcome);
    }

    /// The World comes back the same from a save in each format.
    void requireRestorable();
    /// It runs on, and is then restorable.
    void requireSound();

private:
    /// An input may ask for as much as the limits allow, which would make the search crawl.
    class SmallHeap final : public std::pmr::memory_resource {
        void* do_allocate(std::size_t bytes, std::size_t alignment) override;
        void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
        bool do_is_equal(const memory_resource& other) const noexcept override {
            return this == &other;
        }

        std::size_t left_ = std::size_t{16} << 20U;
    };

    host::RuntimeOptions options();
    void requireRefusal(const host::Status& status, std::uint64_t hash) const;
    void requireRefusal(const host::Report& report, std::uint64_t hash) const;

    SmallHeap heap_;
    host::Runtime runtime_;
    host::World* world_ = nullptr;
};

/// An empty folder of this process, which ends with it.
const std::filesystem::path& emptiedFolder();

}  // namespace graft::fuzz
