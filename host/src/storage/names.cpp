#include "storage/names.hpp"

namespace graft::host {

void Names::add(GraftActor actor, std::string_view name) {
    // A scene or a save mostly brings its actors in order, and often their names too.
    byActor_.emplace_hint(byActor_.end(), actor, Entry{std::pmr::string(name, &memory_)});
}

void Names::reveal(GraftActor actor) {
    Entry& entry = byActor_.at(actor);
    entry.age = ++newest_;
    byName_.emplace_hint(byName_.end(), std::pair(std::string_view(entry.name), entry.age), actor);
}

void Names::hide(GraftActor actor) {
    if (const auto found = byActor_.find(actor); found != byActor_.end()) {
        byName_.erase({found->second.name, found->second.age});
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

}  // namespace graft::host
