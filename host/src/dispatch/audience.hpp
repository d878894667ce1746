#pragma once

#include "world/storage.hpp"

#include <map>
#include <memory_resource>
#include <utility>
#include <vector>

namespace graft::host {

/// Which actors subscribe to which messages.
class Audience {
public:
    explicit Audience(Storage& storage) : storage_(&storage), memory_(&storage.memory()) {}

    bool has(GraftActor actor, TypeIndex type) const { return byActor_.contains({actor, type}); }

    /// It grows whenever a subscription ends.
    std::uint64_t endings() const { return endings_; }

    void add(GraftActor actor, TypeIndex type) {
        if (byActor_.emplace(std::pair(actor, type), newest_ + 1).second) {
            byType_[{type, ++newest_}] = actor;
            storage_->actors()[actor].hasTimersOrSubscriptions = true;
        }
    }

    void remove(GraftActor actor, TypeIndex type) {
        if (const auto node = byActor_.extract({actor, type})) {
            byType_.erase({type, node.mapped()});
            ++endings_;
        }
    }

    void forget(GraftActor actor) {
        for (auto first = byActor_.lower_bound({actor, 0});
             first != byActor_.end() && first->first.first == actor;) {
            remove(actor, (first++)->first.second);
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
    std::pmr::unsynchronized_pool_resource memory_;
    /// By type, and then in the order of subscribing.
    std::pmr::map<std::pair<TypeIndex, std::uint64_t>, GraftActor> byType_{&memory_};
    std::pmr::map<std::pair<GraftActor, TypeIndex>, std::uint64_t> byActor_{&memory_};
    std::uint64_t newest_ = 0;
    std::uint64_t endings_ = 0;
};

}  // namespace graft::host
