#include "storage/names.hpp"

#include <algorithm>

namespace graft::host {

void Names::makeRoomFor(GraftActor actor) {
    changed_.resize(std::max<std::size_t>(changed_.size(), indexOf(actor) / blockSize + 1));
}

void Names::add(GraftActor actor, std::string_view name) {
    makeRoomFor(actor);
    noteChanged(actor);
    // A scene or a save mostly brings its actors in order, and often their names too.
    byActor_.emplace_hint(byActor_.end(), actor, Entry{std::pmr::string(name, &memory_)});
}

void Names::reveal(GraftActor actor) {
    Entry& entry = byActor_.at(actor);
    // One more than that of the youngest namesake, so that the age depends on no past actor.
    auto next = byName_.end();
    if (next != byName_.begin() && std::prev(next)->first.first > entry.name) {
        next = byName_.upper_bound({entry.name, UINT64_MAX});
    }
    const bool hasNamesake = next != byName_.begin() && std::prev(next)->first.first == entry.name;
    const std::uint64_t age = hasNamesake ? std::prev(next)->first.second + 1 : 1;
    byName_.emplace_hint(next, std::pair(std::string_view(entry.name), age), actor);
    entry.age = age;
    noteChanged(actor);
}

void Names::hide(GraftActor actor) {
    if (const auto found = byActor_.find(actor); found != byActor_.end()) {
        byName_.erase({found->second.name, std::exchange(found->second.age, 0)});
        noteChanged(actor);
    }
}

void Names::remove(GraftActor actor) {
    hide(actor);
    byActor_.erase(actor);
}

std::string_view Names::of(GraftActor actor) const {
    const auto found = byActor_.find(actor);
    return found != byActor_.end() ? found->second.name : std::string_view();
}

std::map<GraftActor, std::uint64_t> Names::nameRanks() const {
    std::map<GraftActor, std::uint64_t> found;
    std::string_view previous;
    std::uint64_t rank = 0;
    for (const auto& [key, actor] : byName_) {
        rank = std::exchange(previous, key.first) == key.first ? rank + 1 : 0;
        if (rank != 0) {
            found[actor] = rank;
        }
    }
    return found;
}

GraftActor Names::find(std::string_view name) const {
    const auto oldest = byName_.lower_bound({name, 0});
    return oldest != byName_.end() && oldest->first.first == name ? oldest->second : 0;
}

Names::Whole Names::wholeOf(GraftActor actor) const {
    const Entry& entry = byActor_.at(actor);
    return {actor, entry.name, entry.age};
}

void Names::Replacement::add(const Whole& whole) {
    names_->makeRoomFor(whole.actor);
    const auto added =
        byActor_.emplace_hint(byActor_.end(), whole.actor,
                              Entry{std::pmr::string(whole.name, &names_->memory_), whole.age});
    if (whole.age != 0) {
        byName_.emplace(std::pair(std::string_view(added->second.name), whole.age), whole.actor);
    }
}

void Names::Replacement::commit() noexcept {
    for (const GraftActor actor : removed_) {
        names_->remove(actor);
    }
    for (const auto& [actor, entry] : byActor_) {
        names_->noteChanged(actor);
    }
    names_->byActor_.merge(byActor_);
    names_->byName_.merge(byName_);
}

}  // namespace graft::host
