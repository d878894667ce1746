#pragma once

#include "account.hpp"

#include <graft/plugins/lua.hpp>

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

namespace graft::lua {

/// Counts the memory that scripts have added to the World and that is still there.
///
/// It is not notified when an actor, a timer or a message ends. So its sums are too high until they
/// reach the limit, when it asks the host what is left. What other plugins and the scene have added
/// does not count.
class WorldMemory {
public:
    explicit WorldMemory(World world) : world_(world), budget_(&detail::budgetOf(world)) {}

    /// The account lasts as long as the WorldMemory.
    Account& accountOf(const std::string& file) { return accounts_[file]; }

    /// Whether the account's scripts may add more. Files that have added little may exceed the
    /// limit by a quarter. `account` may be null.
    bool hasRoom(const Account* account, std::int64_t limit);
    /// Whether the total is so far beyond the limit that even a small write is refused.
    bool isExhausted(std::int64_t limit) { return !hasRoom(nullptr, limit + limit / 4); }

    /// For a World that has been set back, where the same may be added again. The other sums are
    /// lowered when the limit is reached.
    void forgetPermanent() { total_ -= std::exchange(permanent_, 0); }

    /// Call these before a change whose growth will be added. They record the size before it.
    void open(Actor actor);
    void openResource(GraftId type);

    /// What the latest call into the World that took a datum has added.
    std::int64_t latestGrowth() const;

    /// `bytes` may be negative.
    void add(Account& account, Actor actor, std::int64_t bytes);
    void addToResource(Account& account, GraftId type, std::int64_t bytes);
    /// For what the actor gets only at the next flush.
    void addLater(Account& account, Actor actor, std::int64_t bytes);
    /// Counts the whole of an actor that a script has made.
    void addActor(Account& account, Actor actor);
    /// For messages and layers.
    void addQueued(Account& account, std::int64_t bytes);
    /// For what is never freed.
    void addPermanent(std::int64_t bytes);

    /// For a later effect of a script's change. It ignores an actor that no script has changed.
    void addIndirect(Actor actor, std::int64_t bytes);

    /// As the host counts them.
    static std::int64_t bytesOf(const Data& data);
    static std::int64_t bytesOf(const Script& script);

private:
    /// What scripts have added to one actor, one resource, or the queues.
    struct Usage {
        /// The size without the scripts' additions.
        std::int64_t base = 0;
        std::int64_t added = 0;
        /// The part of `added` that may not have arrived yet, if `frame` is the present one.
        std::int64_t due = 0;
        std::uint64_t frame = 0;
        /// The account that has added most, and its lead over the others.
        Account* account = nullptr;
        std::int64_t lead = 0;
    };

    void addTo(Usage& usage, Account& account, std::int64_t bytes);
    std::int64_t sizeOf(GraftActor actor) const;
    std::int64_t sizeOfResource(GraftId type) const;
    /// Lowers all sums to what is left.
    void recount();
    void trim(Usage& usage, std::int64_t size);

    World world_;
    const GraftBudgetApi* budget_;
    std::map<std::string, Account> accounts_;
    std::unordered_map<GraftActor, Usage> actors_;
    std::map<GraftId, Usage> resources_;
    Usage queues_;
    std::int64_t permanent_ = 0;
    std::int64_t total_ = 0;

    // The results of the latest recount.
    std::uint64_t recountedFrame_ = 0;
    std::int64_t recountedTotal_ = 0;
    std::size_t recountedActors_ = 0;
    std::int64_t largestAccount_ = 0;
};

}  // namespace graft::lua
