#pragma once
#include <graft/hide_macros.h>

#include <graft/detail/call.hpp>
#include <graft/spawn.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

namespace graft {

/// What `Pool::create` makes.
struct PoolOptions {
    /// Empty means the archetype that has the pool's name.
    std::string_view archetype{};
    /// How many instances are made at once.
    std::uint32_t size = 0;
    /// Whether `acquire` makes another when all are in use.
    bool grows = false;
};

/// Keeps the values of actors that have ended, for World::acquire to use again. This object is only
/// the pool's name, and refers to that text.
class Pool {
public:
    Pool(GraftWorld* world, std::string_view name) : world_(world), name_(detail::toText(name)) {}

    /// Each instance starts with `values`, in place of the archetype's defaults. A pool survives
    /// reloads, so create it in `onFirstLoad`.
    template <class... Components>
    Result create(const PoolOptions& options, const Components&... values) const {
        const GraftInitialValue initial[] = {detail::initialValue(values)..., {}};
        const GraftPoolDesc desc{
            .structSize = sizeof(GraftPoolDesc),
            .name = name_,
            .archetype = options.archetype.empty() ? name_ : detail::toText(options.archetype),
            .size = options.size,
            .grows = options.grows ? 1U : 0U,
            .values = initial,
            .valueCount = sizeof...(Components),
            .valueStride = sizeof(GraftInitialValue)};
        return detail::call<&GraftPoolsApi::create>(world_, &desc);
    }

    /// Destructs the idle instances. Those in use become ordinary actors.
    Result remove() const { return detail::call<&GraftPoolsApi::remove>(world_, name_); }

    /// How many instances it has, and how many of them can be acquired. Zero if there is no pool.
    std::uint32_t size() const { return counts().first; }
    std::uint32_t idle() const { return counts().second; }

private:
    std::pair<std::uint32_t, std::uint32_t> counts() const {
        std::pair<std::uint32_t, std::uint32_t> found;
        detail::call<&GraftPoolsApi::count>(world_, name_, &found.first, &found.second);
        return found;
    }

    GraftWorld* world_;
    GraftText name_;
};

}  // namespace graft

#include <graft/restore_macros.h>
