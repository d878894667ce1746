#pragma once

#include "base/block_pool.hpp"
#include "base/rollback.hpp"
#include "storage/storage.hpp"

#include <map>
#include <memory_resource>
#include <utility>
#include <vector>

namespace graft::host {

/// Which actors subscribe to which messages.
class MessageSubscribers : public StateKind {
public:
    explicit MessageSubscribers(Storage& storage)
        : storage_(&storage), memory_(&storage.memory()) {}

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;
    void forgetActor(GraftActor actor) override;
    void reclaim(Reclaimer& reclaimer) override;
    void forgetType(TypeIndex type) override;

    bool has(GraftActor actor, TypeIndex type) const { return byActor_.contains({actor, type}); }

    std::size_t countOf(GraftActor actor) const {
        return static_cast<std::size_t>(
            std::distance(byActor_.lower_bound({actor, 0}), byActor_.upper_bound({actor, noType})));
    }

    /// It grows whenever a subscription ends.
    std::uint64_t endings() const { return endings_; }

    void add(GraftActor actor, TypeIndex type) {
        const std::pair actorKey(actor, type);
        const std::pair typeKey(type, newest_ + 1);
        if (byActor_.emplace(actorKey, typeKey.second).second) {
            ++newest_;
            withRollback([&] { byType_[typeKey] = actor; }, [&] { byActor_.erase(actorKey); });
            storage_->actors()[actor].hasExtraState = true;
        }
    }

    void remove(GraftActor actor, TypeIndex type) {
        if (const auto node = byActor_.extract({actor, type})) {
            byType_.erase({type, node.mapped()});
            ++endings_;
        }
    }

    void list(TypeIndex type, std::vector<GraftActor>& actors) const {
        actors.clear();
        for (auto each = byType_.lower_bound({type, 0});
             each != byType_.end() && each->first.first == type; ++each) {
            actors.push_back(each->second);
        }
    }

private:
    Storage* storage_;
    BlockPool memory_;
    /// By type, and then in the order of subscribing.
    std::pmr::map<std::pair<TypeIndex, std::uint64_t>, GraftActor> byType_{&memory_};
    std::pmr::map<std::pair<GraftActor, TypeIndex>, std::uint64_t> byActor_{&memory_};
    std::uint64_t newest_ = 0;
    std::uint64_t endings_ = 0;
};

}  // namespace graft::host
