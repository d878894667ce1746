#include "world_memory.hpp"

#include <algorithm>

namespace graft::lua {

bool WorldMemory::hasRoom(const Account* account, std::int64_t limit) {
    if (total_ <= limit) {
        return true;
    }
    // A recount visits every entry, so near the limit it must not run for every call.
    if (total_ > recountedTotal_ + limit / 16 || recountedFrame_ != world_.clock().frame()) {
        recount();
    }
    const bool hasAddedLittle = account == nullptr || account->worldBytes < largestAccount_ / 2;
    return total_ <= limit + (hasAddedLittle ? limit / 4 : 0);
}

void WorldMemory::open(Actor actor) {
    constexpr std::size_t fewActors = 1024;
    if (!actors_.contains(actor.handle())) {
        if (actors_.size() > 2 * recountedActors_ + fewActors) {
            recount();
        }
        actors_[actor.handle()].base = sizeOf(actor.handle());
    }
}

void WorldMemory::openResource(GraftId type) {
    if (const std::int64_t size = resources_.contains(type) ? 0 : sizeOfResource(type); size != 0) {
        resources_[type].base = size;
    }
}

std::int64_t WorldMemory::latestGrowth() const {
    std::int64_t bytes = 0;
    budget_->latestGrowth(world_.context(), &bytes);
    return bytes;
}

void WorldMemory::add(Account& account, Actor actor, std::int64_t bytes) {
    addTo(actors_[actor.handle()], account, bytes);
}

void WorldMemory::addToResource(Account& account, GraftId type, std::int64_t bytes) {
    addTo(resources_[type], account, bytes);
}

void WorldMemory::addLater(Account& account, Actor actor, std::int64_t bytes) {
    Usage& usage = actors_[actor.handle()];
    const std::uint64_t frame = world_.clock().frame();
    usage.due = (std::exchange(usage.frame, frame) == frame ? usage.due : 0) + bytes;
    addTo(usage, account, bytes);
}

void WorldMemory::addActor(Account& account, Actor actor) {
    constexpr auto bytesOfUsage = static_cast<std::int64_t>(2 * sizeof(Usage));
    open(actor);
    Usage& usage = actors_[actor.handle()];
    addTo(usage, account, std::exchange(usage.base, -bytesOfUsage) + bytesOfUsage);
}

void WorldMemory::addQueued(Account& account, std::int64_t bytes) {
    // Most of what earlier frames have queued is gone.
    if (const std::uint64_t frame = world_.clock().frame();
        std::exchange(queues_.frame, frame) != frame) {
        queues_.lead = 0;
    }
    addTo(queues_, account, bytes);
}

void WorldMemory::addPermanent(std::int64_t bytes) {
    permanent_ += bytes;
    total_ += bytes;
}

void WorldMemory::addIndirect(Actor actor, std::int64_t bytes) {
    if (const auto found = actors_.find(actor.handle());
        found != actors_.end() && found->second.account != nullptr) {
        addTo(found->second, *found->second.account, bytes);
    }
}

std::int64_t WorldMemory::bytesOf(const Data& data) {
    constexpr std::size_t bytesOfEntry = 48 + sizeof(Data::value_type);
    std::size_t bytes = 0;
    for (const auto& [path, value] : data) {
        const auto* const text = std::get_if<std::string>(&value);
        bytes += bytesOfEntry + path.size() + (text != nullptr ? text->size() : 0);
    }
    return static_cast<std::int64_t>(bytes);
}

std::int64_t WorldMemory::bytesOf(const Script& script) {
    constexpr std::size_t bytesOfSlot = 64 + sizeof(Script);
    return static_cast<std::int64_t>(bytesOfSlot + script.file.size()) + bytesOf(script.data) +
           (script.given ? bytesOf(*script.given) : 0);
}

void WorldMemory::addTo(Usage& usage, Account& account, std::int64_t bytes) {
    bytes = std::max(bytes, -usage.added);
    usage.added += bytes;
    account.worldBytes += bytes;
    total_ += bytes;
    usage.lead += usage.account == &account ? bytes : -bytes;
    if (usage.lead < 0 && bytes > 0) {
        usage.account = &account;
        usage.lead = -usage.lead;
    }
}

std::int64_t WorldMemory::sizeOf(GraftActor actor) const {
    std::uint64_t bytes = 0;
    budget_->actorBytes(world_.context(), actor, &bytes);
    return static_cast<std::int64_t>(bytes);
}

std::int64_t WorldMemory::sizeOfResource(GraftId type) const {
    std::uint64_t bytes = 0;
    budget_->resourceBytes(world_.context(), type, &bytes);
    return static_cast<std::int64_t>(bytes);
}

void WorldMemory::recount() {
    recountedFrame_ = world_.clock().frame();
    total_ = permanent_;
    largestAccount_ = 0;
    for (auto& [file, account] : accounts_) {
        account.worldBytes = 0;
    }
    for (auto each = actors_.begin(); each != actors_.end();) {
        if (const std::int64_t size = sizeOf(each->first); size != 0) {
            trim(each++->second, size);
        } else {
            each = actors_.erase(each);
        }
    }
    for (auto& [type, usage] : resources_) {
        trim(usage, sizeOfResource(type));
    }
    std::uint64_t queued = 0;
    budget_->queuedBytes(world_.context(), &queued);
    trim(queues_, static_cast<std::int64_t>(queued));
    recountedTotal_ = total_;
    recountedActors_ = actors_.size();
}

void WorldMemory::trim(Usage& usage, std::int64_t size) {
    usage.base = std::min(usage.base, size);
    const std::int64_t due = usage.frame == recountedFrame_ ? usage.due : 0;
    usage.added = std::min(usage.added, size - usage.base + due);
    usage.lead = std::clamp<std::int64_t>(usage.lead, 0, usage.added);
    total_ += usage.added;
    if (usage.account != nullptr) {
        usage.account->worldBytes += usage.added;
        largestAccount_ = std::max(largestAccount_, usage.account->worldBytes);
    }
}

}  // namespace graft::lua
